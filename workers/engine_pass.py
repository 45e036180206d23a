"""Fills in a game's missing evals: a cheap look everywhere, then a deep one where in doubt."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice, pairwise
from typing import TYPE_CHECKING

import chess

from games.game import Eval, Game
from models.accuracy.lichess import scored_evals, white_chances
from models.eval_scale import as_lichess
from workers.config import Budget
from workers.engine import Engines, Search

if TYPE_CHECKING:
    from models.moves.forecast import Forecast

_CHUNK_PLIES = 32
_BEST_MOVE_EFFORT = 20
_LINE_PLIES = 10
# Swings that earn a second look, in points of winning chances; Lichess calls 5 an inaccuracy.
_NATURAL_DROP, _DROP, _LARGE_SWING = 4, 6, 8
# A move is natural if players this strong choose it this often.
_STRONG, _NATURAL_CHANCE = 2600, 0.3
_SMALL_EVALS_FROM = "Stockfish 15.1"


@dataclass(frozen=True)
class Analysis:
    game: Game
    added: int = 0
    out_of_time: bool = False
    failed: bool = False


def missing_evals(game: Game) -> list[int]:
    """The positions, by plies played, that want an eval."""
    evals = game.evals or (None,) * len(game.moves)
    missing = [ply + 1 for ply, each in enumerate(evals) if each is None]
    if missing and missing[-1] == len(game.moves) and game.ends_in_mate():
        missing.pop()
    return missing


def analyse(
    game: Game, engines: Engines, budget: Budget, forecast: "Forecast | None" = None
) -> Analysis:
    missing = missing_evals(game)
    if not missing:
        return Analysis(game)
    deadline = time.perf_counter() + budget.seconds
    forced = _forced(game, set(missing))
    # The start is searched only to learn the best first move.
    positions = {0, *missing} - forced if game.evals is None else {*missing} - forced
    search = engines.search(game, _chunks(positions), budget.nodes, deadline)
    looked_again: set[int] = set()
    # A deeper verdict can move a swing to the next move, so that gets one more round.
    for natural in (_natural(forecast), None) if budget.deepening > 1 else ():
        if search.out_of_time or search.failed:
            break
        doubtful = _doubtful(_filled(game, search, forced), natural)
        for plies in sorted(forced):
            if plies in doubtful:
                doubtful.add(plies + 1)
        deep = _chunks(doubtful & positions - looked_again)
        looked_again |= doubtful
        search.add(engines.search(game, deep, budget.deepening * budget.nodes, deadline))
    if budget.as_lichess and engines.name == _SMALL_EVALS_FROM:
        _resize(search, game)
    filled = _filled(game, search, forced)
    added = len(missing) - len(missing_evals(filled))
    return Analysis(filled, added, search.out_of_time, search.failed)


def with_best_moves(game: Game, plies: Iterable[int], engines: Engines, budget: Budget) -> Analysis:
    """Finds the best move at those of the plies that lack one. The evals stay as they are."""
    lacking = [[ply] for ply in plies if not (game.best_moves and game.best_moves[ply])]
    deadline = time.perf_counter() + budget.seconds
    search = engines.search(game, lacking, _BEST_MOVE_EFFORT * budget.nodes, deadline)
    named = replace(game, best_moves=_filled(game, search).best_moves)
    return Analysis(named, 0, search.out_of_time, search.failed)


def _forced(game: Game, missing: set[int]) -> set[int]:
    """Positions with one legal move. The next position's eval is theirs too."""
    return {
        plies
        for plies, (board, _) in enumerate(game.replay())
        if {plies, plies + 1} <= missing and len(list(islice(board.legal_moves, 2))) == 1
    }


def _natural(forecast: "Forecast | None") -> list[bool] | None:
    if forecast is None:
        return None
    rows = zip(forecast.chances(_STRONG), forecast.played, strict=True)
    return [bool(chances[played] > _NATURAL_CHANCE) for chances, played in rows]


def _doubtful(game: Game, natural: Sequence[bool] | None) -> set[int]:
    """The positions before and after each swing. Decided positions have none.

    A fault in a move that strong players choose is the likeliest to be the engine's own.
    """
    doubtful = set()
    for ply, (before, after) in enumerate(pairwise(white_chances(scored_evals(game)))):
        if before is None or after is None:
            continue
        drop = (before - after) * (1 if game.mover(ply) else -1)
        least = _DROP if natural is None else _NATURAL_DROP if natural[ply] else _LARGE_SWING
        if drop >= least or -drop >= _LARGE_SWING:
            doubtful |= {ply, ply + 1}
    return doubtful - {0}


def _resize(search: Search, game: Game) -> None:
    board = game.board()
    for plies, move in enumerate([*game.moves, None]):
        if verdict := search.verdicts.get(plies):
            search.verdicts[plies] = replace(verdict, eval=as_lichess(verdict.eval, board))
        if move:
            board.push(chess.Move.from_uci(move))


def _chunks(positions: Iterable[int]) -> list[list[int]]:
    by_chunk = groupby(sorted(positions), lambda plies: max(plies - 1, 0) // _CHUNK_PLIES)
    return [list(chunk) for _, chunk in by_chunk]


def _filled(game: Game, search: Search, forced: Iterable[int] = ()) -> Game:
    if not search.verdicts:
        return game
    evals: list[Eval | None] = list(game.evals or [None] * len(game.moves))
    best: list[str | None] = list(game.best_moves or [None] * len(game.moves))
    lines: list[tuple[str, ...] | None] = list(game.lines or [None] * len(game.moves))
    for plies, verdict in search.verdicts.items():
        if plies:
            evals[plies - 1] = verdict.eval
        if plies < len(best):
            best[plies], lines[plies] = verdict.best, verdict.line[:_LINE_PLIES] or None
    for plies in sorted(forced, reverse=True):
        after, sign = evals[plies], 1 if game.mover(plies) else -1
        if after and after.mate and after.mate * sign > 0:
            after = Eval(mate=after.mate + sign)
        evals[plies - 1] = after
        best[plies] = game.moves[plies]
    return replace(game, evals=tuple(evals), best_moves=tuple(best), lines=tuple(lines))
