"""Evals from the commands inside comments."""

import re
from collections.abc import Sequence
from itertools import pairwise

import chess

from games.game import Eval

Evals = tuple[Eval | None, ...]
_EVAL = re.compile(
    r"\[\s*%\s*eval\s*+(?P<sign>[+-]?\s*+(?P<mate>[#M]?)[+-]?)(?P<number>\d{1,6}(?:\.\d{1,9})?)"
    r"(?:(?P<before_depth>\s*+[,/]\s*+d?|\s++d?)(?P<depth>\d{1,3}))?\s*\]"
)
_PROFILE = re.compile(r"\[%evp\s+(\d{1,4}),\s*\d+,((?>(?:\s*+-?\d{1,6}+\s*+,?)+))\]")
_MINUS = str.maketrans("−–—‑", "----")
_CHESSBASE_MATE = 29000  # It writes mates as 30000 or 32767, less the distance.
_CHESSBASE_UNKNOWN = 32767
_DECISIVE_CP = 500
_FEWEST_FLIPS = 6
_SMOOTHER = 2
_SEES_A_MATE_CP = 300
_FEWEST_MOVES, _LEAST_GAIN_CP, _GAIN_OVER_LOSS = 8, 300, 2


def evals_from(comments: Sequence[str]) -> Evals | None:
    """As written, one for each ply. `comments[0]` precedes the first move."""
    found = [
        _EVAL.search(comment if comment.isascii() else comment.translate(_MINUS))
        if "eval" in comment
        else None
        for comment in comments[1:]
    ]
    scores = [each for each in found if each and not each["mate"]]
    # Only the whole game tells 0,25 pawns from 0 at depth 25, and 3 pawns from 3 centipawns.
    has_points = any("." in each["number"] for each in scores)
    has_commas = not has_points and _has_decimal_commas(scores)
    in_centipawns = not (has_points or has_commas) and any(
        each["depth"] or int(each["number"]) >= 10 for each in scores
    )
    evals = [each and _eval(each, has_commas, in_centipawns) for each in found]
    if profile := _PROFILE.search(comments[0].translate(_MINUS)):
        # Its first value is for the position at the ply it names; 0 is the start.
        for ply, value in enumerate(re.findall(r"-?\d+", profile[2]), int(profile[1]) - 1):
            if 0 <= ply < len(evals) and evals[ply] is None and int(value) != _CHESSBASE_UNKNOWN:
                evals[ply] = _chessbase_eval(int(value))
    return tuple(evals) if any(evals) else None


def change_sides(evals: Evals) -> bool:
    """Whether they are from the side of whoever moves, so that the sign flips every ply.

    Then turning every other one round makes the game's graph far smoother. Two beginners can
    trade blunders for a while, but turning those round would roughen the rest of their game.
    Of 2,942 validation games, this flags none as written, and 99.1% with Black's turned round.
    """
    values = [each.centipawns(_DECISIVE_CP) if each else 0 for each in evals]
    pairs = [(one, two) for one, two in pairwise(values) if one and two]
    if sum(one * two < 0 for one, two in pairs) < _FEWEST_FLIPS:
        return False
    as_written = sum(abs(one - two) for one, two in pairs)
    return as_written > _SMOOTHER * sum(abs(one + two) for one, two in pairs)


def are_blacks(evals: Evals, start: chess.Board, final: chess.Board) -> bool:
    """Whether they are from Black's side throughout."""
    return _rise_with_each_move(evals, start.turn) or (
        final.is_checkmate() and _favour_the_mated(evals, final.turn)
    )


def _rise_with_each_move(evals: Evals, first_mover: chess.Color) -> bool:
    """A move can only keep or spoil its player's eval. From the wrong side, errors are gains.

    Of 1,500 online and 541 over-the-board validation games, this flags none as written, and 99.9%
    and 96.9% turned round.
    """
    gains = [
        (after.centipawns(_DECISIVE_CP) - before.centipawns(_DECISIVE_CP))
        * (1 if (ply % 2 == 0) == first_mover else -1)
        for ply, (before, after) in enumerate(pairwise(evals), 1)
        if before and after
    ]
    if len(gains) < _FEWEST_MOVES:
        return False
    gained, lost = sum(each for each in gains if each > 0), -sum(each for each in gains if each < 0)
    return gained >= _LEAST_GAIN_CP and gained > _GAIN_OVER_LOSS * lost


def _favour_the_mated(evals: Evals, mated: chess.Color) -> bool:
    """No engine misses a mate in one."""
    last = evals[-2] if len(evals) > 1 else None
    cp = last.centipawns(_DECISIVE_CP) if last else 0
    return (cp if mated == chess.WHITE else -cp) >= _SEES_A_MATE_CP


def _has_decimal_commas(scores: Sequence[re.Match[str]]) -> bool:
    """No depth starts with a zero, and no game stays within 3 centipawns of level."""
    tails = [each["depth"] for each in scores if each["before_depth"] == ","]
    near_zero = sum(int(each["number"]) <= 3 for each in scores[:12])
    return any(len(tail) == 2 and tail[0] == "0" for tail in tails) or (
        near_zero == 12 and len(set(tails[:12])) >= 8
    )


def _eval(found: re.Match[str], has_commas: bool, in_centipawns: bool) -> Eval:
    sign, mate, number, before_depth, depth = found.groups()
    if has_commas and before_depth == "," and not mate:
        number, depth = f"{number}.{depth}", None
    value = -float(number) if "-" in sign else float(number)
    if mate:
        return Eval(mate=int(value))
    if in_centipawns or (before_depth == "," and depth and abs(value) >= 10 and "." not in number):
        return _chessbase_eval(int(value))
    return Eval(cp=round(value * 100))


def _chessbase_eval(value: int) -> Eval:
    if abs(value) < _CHESSBASE_MATE:
        return Eval(cp=value)
    plies = (30000 if abs(value) <= 30000 else 32767) - abs(value)
    return Eval(mate=max(1, (plies + 1) // 2) * (1 if value > 0 else -1))
