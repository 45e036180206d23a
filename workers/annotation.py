"""Adds engine evals to many games, for training and evaluation."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from games.errors import ServiceError
from games.game import Game
from workers.config import Budget
from workers.engine import Engines
from workers.search.engine_pass import analyse
from workers.search.searcher import Searcher


def annotated(games: Iterable[Game], engines: Engines, budget: Budget) -> Iterator[Game]:
    """Each game with the engine's unscaled evals in place of its own, and with no deadline."""
    unhurried = replace(budget, seconds=float("inf"), as_lichess=False)
    for game in games:
        bare = replace(game, evals=None, start_eval=None, best_moves=None, lines=None)
        searcher = Searcher(bare, engines, unhurried)
        analysed = analyse(bare, searcher)
        if searcher.trouble:
            raise ServiceError("Stockfish keeps failing. Run `guesselo doctor`.")
        yield analysed
