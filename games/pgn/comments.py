"""Clocks and evals from the commands inside comments."""

import re
from collections.abc import Sequence
from functools import lru_cache

from games.game import Eval, TimeControl

_TIME = r"\s*(?:(\d{1,4}):)?(\d{1,4}):(\d{1,2}(?:[.,]\d{1,3})?)\s*\]"
_CLOCK = re.compile(r"\[\s*%\s*clk" + _TIME)
_ELAPSED = re.compile(r"\[\s*%\s*emt" + _TIME)
_EVAL = re.compile(
    r"\[\s*%\s*eval\s*+([+-]?)\s*+([#M]?)([+-]?)(\d{1,6}(?:\.\d{1,9})?)\s*+(,\s*\d+)?\s*\]"
)
_PROFILE = re.compile(r"\[%evp\s+(\d{1,4}),\s*\d+,((?>(?:\s*+-?\d{1,6}+\s*+,?)+))\]")
_MINUS = str.maketrans("−–—‑", "----")
_CHESSBASE_MATE = 29000  # It writes mates as 30000 or 32767, less the distance.
_CHESSBASE_UNKNOWN = 32767


def clocks_from(
    comments: Sequence[str], control: TimeControl | None
) -> tuple[float | None, ...] | None:
    """Seconds left after each ply. `comments[0]` precedes the first move."""
    clocks = tuple(_seconds(_CLOCK, comment) for comment in comments[1:])
    if any(clock is not None for clock in clocks):
        return clocks
    if control is None or control.daily:
        return None
    left = [control.initial, control.initial]
    derived = []
    for ply, comment in enumerate(comments[1:]):
        elapsed = _seconds(_ELAPSED, comment)
        if elapsed is None:
            return None
        left[ply % 2] += control.increment - elapsed
        derived.append(round(left[ply % 2], 2))
    return tuple(derived) if derived and min(derived) >= 0 else None


def evals_from(comments: Sequence[str]) -> tuple[Eval | None, ...] | None:
    evals = [_eval(comment) if "eval" in comment else None for comment in comments[1:]]
    if profile := _PROFILE.search(comments[0].translate(_MINUS)):
        # Its first value is for the position at the ply it names; 0 is the start.
        for ply, value in enumerate(re.findall(r"-?\d+", profile[2]), int(profile[1]) - 1):
            if 0 <= ply < len(evals) and evals[ply] is None and int(value) != _CHESSBASE_UNKNOWN:
                evals[ply] = _chessbase_eval(int(value))
    return tuple(evals) if any(evals) else None


@lru_cache(maxsize=16384)
def _short_seconds(pattern: re.Pattern[str], comment: str) -> float | None:
    found = pattern.search(comment)
    if not found:
        return None
    hours, minutes, seconds = found.groups()
    return round(int(hours or 0) * 3600 + int(minutes) * 60 + float(seconds.replace(",", ".")), 3)


def _seconds(pattern: re.Pattern[str], comment: str) -> float | None:
    # Bare clock comments repeat across a dump; long ones would only fill the cache.
    read = _short_seconds if len(comment) < 24 else _short_seconds.__wrapped__
    return read(pattern, comment)


def _eval(comment: str) -> Eval | None:
    found = _EVAL.search(comment if comment.isascii() else comment.translate(_MINUS))
    if not found:
        return None
    outer_sign, mate, inner_sign, number, depth = found.groups()
    value = float(number) * (-1 if "-" in (outer_sign, inner_sign) else 1)
    if mate:
        return Eval(mate=int(value))
    if depth and "." not in number:
        return _chessbase_eval(int(value))
    return Eval(cp=round(value * 100))


def _chessbase_eval(value: int) -> Eval:
    if abs(value) < _CHESSBASE_MATE:
        return Eval(cp=value)
    plies = (30000 if abs(value) <= 30000 else 32767) - abs(value)
    return Eval(mate=max(1, (plies + 1) // 2) * (1 if value > 0 else -1))
