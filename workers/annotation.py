"""Adds engine evals to many games, for training and evaluation."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from games.errors import ServiceError
from games.game import Game
from workers.config import Budget
from workers.engine import Engines
from workers.engine_pass import analyse


def annotated(games: Iterable[Game], engines: Engines, budget: Budget) -> Iterator[Game]:
    """Each game with the engine's unscaled evals in place of its own, and with no deadline."""
    unhurried = replace(budget, seconds=float("inf"), as_lichess=False)
    for game in games:
        analysis = analyse(
            replace(game, evals=None, best_moves=None, lines=None), engines, unhurried
        )
        if analysis.failed:
            raise ServiceError("Stockfish keeps failing. Run `guesselo doctor`.")
        yield analysis.game
