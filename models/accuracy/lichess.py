"""Lichess's accuracy, centipawn loss and judgments, as in lila's `analyse` module."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import chess

from games.game import Eval, Game
from models.accuracy.phases import Phases
from models.draws import UNDECIDED, by_the_rules

Judgment = Literal["inaccuracy", "mistake", "blunder"]
START_EVAL = Eval(cp=15)
_CLAMP = 1000
_DROPS: tuple[tuple[float, Judgment], ...] = ((15, "blunder"), (10, "mistake"), (5, "inaccuracy"))


@dataclass(frozen=True, slots=True)
class SideAccuracy:
    """`by_phase` has the opening, middlegame and endgame, where the side moved in them."""

    accuracy: int
    acpl: int
    inaccuracies: int
    mistakes: int
    blunders: int
    by_phase: tuple[int | None, int | None, int | None]


@dataclass(frozen=True, slots=True)
class Accuracy:
    white: SideAccuracy
    black: SideAccuracy
    judgments: tuple[Judgment | None, ...]

    def side(self, color: chess.Color) -> SideAccuracy:
        return self.white if color == chess.WHITE else self.black


def win_percent(centipawns: float) -> float:
    return 100 / (1 + math.exp(-0.00368208 * centipawns))


def white_chances(evals: Sequence[Eval | None]) -> list[float | None]:
    return [win_percent(each.centipawns(_CLAMP)) if each else None for each in evals]


def scored_evals(game: Game) -> list[Eval | None]:
    """The start's eval, then one per ply. A mating ply, and any past the last eval, has none."""
    is_set_up = game.start_fen and not game.chess960
    start = game.start_eval or (None if is_set_up else START_EVAL)
    evals = [start, *(each if each and each.mate != 0 else None for each in game.evals or ())]
    if game.evals and evals[-1] and game.result != "1/2-1/2" and game.ends_in_mate():
        evals.pop()
    while evals and evals[-1] is None:
        evals.pop()
    return evals


def ruled_evals(game: Game) -> list[Eval | None]:
    """As `scored_evals`, but level wherever the rules make it a draw."""
    evals, board = scored_evals(game), game.board()
    for plies, verdict in enumerate(evals):
        is_last = plies == len(game.moves)
        if verdict:
            evals[plies] = by_the_rules(
                verdict, board, claimed=is_last and game.result in UNDECIDED
            )
        if not is_last:
            board.push(chess.Move.from_uci(game.moves[plies]))
    return evals


def missing_evals(game: Game) -> list[int]:
    """The positions after a move, by plies played, that want an eval."""
    evals = game.evals or (None,) * len(game.moves)
    missing = [ply + 1 for ply, each in enumerate(evals) if each is None]
    if missing and missing[-1] == len(game.moves) and game.ends_in_mate():
        missing.pop()
    return missing


def judged_moves(game: Game) -> tuple[Judgment | None, ...]:
    """The engine's choice, the only legal move and a draw that the eval missed are no faults."""
    evals, ruled = scored_evals(game), ruled_evals(game)
    best = game.best_moves or (None,) * len(game.moves)
    judgments: list[Judgment | None] = [None] * len(game.moves)
    for ply, (board, _) in zip(range(len(evals) - 1), game.replay(), strict=False):
        judgment = judge(evals[ply], evals[ply + 1], board.turn)
        holds = judgment and judge(ruled[ply], ruled[ply + 1], board.turn)
        if holds and best[ply] != game.moves[ply] and not is_forced(board):
            judgments[ply] = judgment
    return tuple(judgments)


def is_forced(board: chess.Board) -> bool:
    return len(list(islice(board.legal_moves, 2))) == 1


def lichess_accuracy(game: Game, phases: Phases) -> Accuracy | None:
    """None unless both sides have a move with evals."""
    evals, judgments = scored_evals(game), judged_moves(game)
    chances = white_chances(evals)
    end = len(game.moves) if phases.end is None else phases.end
    middle = end if phases.middle is None else phases.middle
    spans = ((0, middle), (middle, end), (end, len(game.moves)))
    sides = []
    for color in (chess.WHITE, chess.BLACK):
        first = 0 if game.mover(0) == color else 1
        accuracy = _accuracy(chances, color, first)
        if accuracy is None:
            return None
        opening, middlegame, endgame = (
            _accuracy(chances[start : stop + 1], color, (first + start) % 2)
            for start, stop in spans
        )
        own = judgments[first::2]
        sides.append(
            SideAccuracy(
                accuracy,
                _average_loss(evals, color, first),
                own.count("inaccuracy"),
                own.count("mistake"),
                own.count("blunder"),
                (opening, middlegame, endgame),
            )
        )
    return Accuracy(sides[0], sides[1], judgments)


def _sign(color: chess.Color) -> int:
    return 1 if color == chess.WHITE else -1


def _round_half_up(value: float) -> int:
    return math.floor(value + 0.5)


def move_accuracy(drop: float) -> float:
    if drop <= 0:
        return 100
    raw = 103.1668100711649 * math.exp(-0.04354415386753951 * drop) - 3.166924740191411
    return min(100, max(0, raw + 1))


def _accuracy(chances: Sequence[float | None], color: chess.Color, first: int) -> int | None:
    """The mean of a mean weighted by volatility and a harmonic mean."""
    plies = len(chances) - 1
    size = min(8, max(2, plies // 10))
    weighted = weights = reciprocals = moves = 0.0
    for ply in range(first, plies, 2):
        start = max(0, ply + 2 - size)
        span = chances[start : start + size]
        window = [each for each in span if each is not None]
        before, after = chances[ply], chances[ply + 1]
        if before is None or after is None or len(window) < len(span):
            continue
        mean = sum(window) / len(window)
        deviation = math.sqrt(sum((each - mean) ** 2 for each in window) / len(window))
        weight = min(12, max(0.5, deviation))
        accuracy = move_accuracy(_sign(color) * (before - after))
        weighted += weight * accuracy
        weights += weight
        reciprocals += 1 / max(1, accuracy)
        moves += 1
    return _round_half_up((weighted / weights + moves / reciprocals) / 2) if moves else None


def _average_loss(evals: Sequence[Eval | None], color: chess.Color, first: int) -> int:
    losses = [
        max(0, _sign(color) * (before.centipawns(_CLAMP) - after.centipawns(_CLAMP)))
        for before, after in zip(evals[first::2], evals[first + 1 :: 2], strict=False)
        if before and after
    ]
    return _round_half_up(sum(losses) / len(losses))


def judge(before: Eval | None, after: Eval | None, mover: chess.Color) -> Judgment | None:
    if before is None or after is None:
        return None
    # Judgments use unclamped evals; this bound only keeps the exponential finite.
    had, has = (_sign(mover) * each.centipawns(100_000) for each in (before, after))
    if before.mate is None and after.mate is None:
        drop = win_percent(had) - win_percent(has)
        return next((judgment for least, judgment in _DROPS if drop >= least), None)
    if before.mate is None:
        return _by_margin(-had) if has < 0 else None
    if had < 0:
        return None
    if after.mate is None:
        return _by_margin(has)
    return "blunder" if has < 0 else None


def _by_margin(centipawns: int) -> Judgment:
    """Losing or allowing a mate matters less the more lopsided the game is anyway."""
    return "inaccuracy" if centipawns > 999 else "mistake" if centipawns > 700 else "blunder"
