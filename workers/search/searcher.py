"""The engine as one job sees it: about one game, with a deadline, and knowing the rules' draws."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import chess

from games.game import Eval, Game
from models.draws import DRAWN, UNDECIDED, drawn_by_rule, within_reach
from models.eval_scale import as_lichess
from workers.config import Budget
from workers.engine import Engines
from workers.giving_way import SpareEngines
from workers.uci import Query, Verdict

_SMALL_EVALS_FROM = "Stockfish 15.1"
_LONGEST_LINE = 14


class Searcher:
    """Its time runs from when it is made. After `trouble` it answers nothing more."""

    def __init__(self, game: Game, engines: Engines | SpareEngines, budget: Budget) -> None:
        self.budget = budget
        self.trouble: Literal["engine failed", "engine out of time"] | None = None
        self._game, self._engines = game, engines
        self._deadline = time.perf_counter() + budget.seconds
        self._board = game.board()
        self._played: tuple[str, ...] = ()

    @property
    def engine_name(self) -> str:
        return self._engines.name

    def give_way(self) -> None:
        """Work in Python holds up this process's other jobs as much as a search does."""
        if isinstance(self._engines, SpareEngines):
            self._engines.wait()

    def look(
        self, moves: tuple[str, ...], nodes: int, only: Sequence[str] = (), lines: int = 1
    ) -> Verdict | None:
        """From a clear hash, so the answer does not depend on what was asked before."""
        query = Query(moves, nodes, tuple(only), lines)
        return self.ask([[query]]).get(query)

    def ask(self, chunks: Sequence[Sequence[Query]]) -> dict[Query, Verdict]:
        """A chunk's queries share a hash, in their order. Chunks spread over the idle engines."""
        if self.trouble:
            return {}
        over = {query: end for chunk in chunks for query in chunk if (end := self._end(query))}
        left = [open_ for chunk in chunks if (open_ := [q for q in chunk if q not in over])]
        search = self._engines.search(self._game, left, self._deadline)
        if search.failed or search.out_of_time:
            self.trouble = "engine failed" if search.failed else "engine out of time"
        return over | {
            query: self._adjusted(verdict, self._board_at(query.moves))
            for query, verdict in search.verdicts.items()
        }

    def _end(self, query: Query) -> Verdict | None:
        """The engine would play on from a repetition. So did the players, unless they drew."""
        board, game = self._board_at(query.moves), self._game
        if board.is_checkmate():
            return Verdict(Eval(mate=0))
        was_played = query.moves == game.moves[: len(query.moves)]
        is_claimed = not was_played or (query.moves == game.moves and game.result in UNDECIDED)
        return Verdict(DRAWN) if drawn_by_rule(board, claimed=is_claimed) else None

    def _adjusted(self, verdict: Verdict, board: chess.Board) -> Verdict:
        score = within_reach(verdict.eval, board)
        if self.budget.as_lichess and self._engines.name == _SMALL_EVALS_FROM:
            score = as_lichess(score, board)
        others = tuple(self._adjusted(each, board) for each in verdict.others)
        return replace(verdict, eval=score, line=verdict.line[:_LONGEST_LINE], others=others)

    def _board_at(self, moves: tuple[str, ...]) -> chess.Board:
        """One board walks to and fro, since queries mostly come a ply apart."""
        while self._played != moves[: len(self._played)]:
            self._board.pop()
            self._played = self._played[:-1]
        for move in moves[len(self._played) :]:
            self._board.push(chess.Move.from_uci(move))
        self._played = moves
        return self._board
