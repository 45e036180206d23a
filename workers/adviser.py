"""The engine as the review's adviser on single positions."""

import time
from dataclasses import replace

from games.game import Game
from models.review.study import Advice, Effort
from workers.config import Budget
from workers.engine import Engines

# In first looks of the engine pass.
_EFFORTS: dict[Effort, int] = {"glance": 1, "look": 5, "deep": 25, "deepest": 100}


class EngineAdviser:
    """Each answer is found from a clear hash, so it does not depend on what was asked before."""

    def __init__(self, game: Game, engines: Engines, budget: Budget) -> None:
        self.is_complete = True
        self._game, self._engines, self._nodes = game, engines, budget.nodes
        self._deadline = time.perf_counter() + budget.seconds

    def __call__(self, moves: tuple[str, ...], effort: Effort) -> Advice | None:
        if not self.is_complete:
            return None
        game, nodes = replace(self._game, moves=moves), _EFFORTS[effort] * self._nodes
        search = self._engines.search(game, [[len(moves)]], nodes, self._deadline)
        verdict = search.verdicts.get(len(moves))
        if verdict is None:
            self.is_complete = False
            return None
        return Advice(verdict.eval, verdict.line or ((verdict.best,) if verdict.best else ()))
