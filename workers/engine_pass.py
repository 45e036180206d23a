"""Fills in a game's missing evals, the same way each time."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby

from games.game import Eval, Game
from workers.config import Budget
from workers.engine import Engines, Search

_CHUNK_PLIES = 32
_BEST_MOVE_EFFORT = 10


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


def analyse(game: Game, engines: Engines, budget: Budget) -> Analysis:
    missing = missing_evals(game)
    if not missing:
        return Analysis(game)
    deadline = time.perf_counter() + budget.seconds
    # The start is searched only to learn the best first move.
    positions = [0, *missing] if game.evals is None else missing
    search = engines.search(game, _chunks(positions), budget.nodes, deadline)
    added = len(search.verdicts.keys() - {0})
    return Analysis(_with_verdicts(game, search), added, search.out_of_time, search.failed)


def with_best_moves(game: Game, plies: Iterable[int], engines: Engines, budget: Budget) -> Analysis:
    """Finds the best move at those of the plies that lack one. The evals stay as they are."""
    lacking = [[ply] for ply in plies if not (game.best_moves and game.best_moves[ply])]
    deadline = time.perf_counter() + budget.seconds
    search = engines.search(game, lacking, _BEST_MOVE_EFFORT * budget.nodes, deadline)
    named = replace(game, best_moves=_with_verdicts(game, search).best_moves)
    return Analysis(named, 0, search.out_of_time, search.failed)


def _chunks(positions: Iterable[int]) -> list[list[int]]:
    by_chunk = groupby(sorted(positions), lambda plies: max(plies - 1, 0) // _CHUNK_PLIES)
    return [list(chunk) for _, chunk in by_chunk]


def _with_verdicts(game: Game, search: Search) -> Game:
    if not search.verdicts:
        return game
    evals: list[Eval | None] = list(game.evals or [None] * len(game.moves))
    best: list[str | None] = list(game.best_moves or [None] * len(game.moves))
    for plies, verdict in search.verdicts.items():
        if plies:
            evals[plies - 1] = verdict.eval
        if plies < len(best):
            best[plies] = verdict.best
    return replace(game, evals=tuple(evals), best_moves=tuple(best))
