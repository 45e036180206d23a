"""The whole engine pass through our UCI client, and through python-chess's."""

import os
from contextlib import closing
from dataclasses import replace
from unittest.mock import patch

import chess.engine

from games.game import Eval, Game
from tests.support.processes import Processes
from tests.support.samples import EXAMPLE, rated_game
from workers.config import Budget
from workers.engine import Engines, find_stockfish
from workers.search.engine_pass import analyse
from workers.search.searcher import Searcher
from workers.uci import Query, UciEngine, Verdict

_UNHURRIED = Budget(seconds=float("inf"))


class LibraryEngine:
    """`UciEngine`'s job, done by `chess.engine` with the least parsing that gives a line."""

    name = "Stockfish"

    def __init__(self, path: str, patience: float) -> None:
        self._engine = chess.engine.SimpleEngine.popen_uci(path, timeout=patience)
        self._engine.configure({"Hash": 16})

    def clear_hash(self, game: Game) -> None:
        self._board, self._token = game.board(), object()

    def search(self, game: Game, query: Query) -> Verdict:
        while len(self._board.move_stack) > len(query.moves):
            self._board.pop()
        for move in query.moves[len(self._board.move_stack) :]:
            self._board.push_uci(move)
        found = self._engine.analyse(
            self._board,
            chess.engine.Limit(nodes=query.nodes),
            root_moves=[chess.Move.from_uci(each) for each in query.only] or None,
            game=self._token,
            info=chess.engine.INFO_SCORE | chess.engine.INFO_PV,
        )
        score, line = found["score"].white(), tuple(move.uci() for move in found.get("pv", ()))
        return Verdict(Eval(score.score(), score.mate()), line)

    def close(self) -> None:
        self._engine.quit()


def _cpu_seconds(client: type, path: str, games: list[Game]) -> tuple[float, list[object]]:
    """Of this process and its engine together, so a busy machine matters little."""
    began = sum(os.times()[:4])
    with patch("workers.engine.UciEngine", client), closing(Engines(path, 1)) as engines:
        evals: list[object] = [
            analyse(game, Searcher(game, engines, _UNHURRIED)).evals for game in games
        ]
    return sum(os.times()[:4]) - began, evals


async def uci_clients(_: Processes) -> str:
    path = find_stockfish(None)
    if path is None:
        return "skipped: it needs Stockfish"
    games = [replace(EXAMPLE, evals=None), *(rated_game(seed, 70, evals=False) for seed in (1, 2))]
    ratios = []
    for _run in range(3):
        (ours, our_evals), (theirs, their_evals) = (
            _cpu_seconds(client, path, games) for client in (UciEngine, LibraryEngine)
        )
        assert our_evals == their_evals
        ratios.append(f"{theirs / ours:.2f}")
    return f"chess.engine takes {', '.join(ratios)} times the CPU time, for the same evals"
