"""The deep searches behind drills: which mistakes make one, and whether an answer is right."""

from collections.abc import Sequence

import chess

from games.errors import ServiceError
from games.game import Game
from models.practice.drills import (
    AS_GOOD,
    LINES,
    Searched,
    best_first,
    drill_from,
    loss,
    popular_moves,
)
from models.practice.habits import Position
from models.tactics.faults import explain_fault
from workers.jobs import AnswerJob, DrillJob, DrillMade, Judged
from workers.pipeline import NewSearcher

# In first looks of the engine pass: for all the best lines together, one move, and a right one.
_FOR_THE_BEST, _FOR_A_MOVE, _FOR_A_SOLUTION = 120, 30, 220
# An answer is searched at each effort in turn, until its loss is this far from the line.
_FOR_AN_ANSWER = ((30, 12), (120, 2.5), (400, 0))


def make_drill(job: DrillJob, searcher: NewSearcher) -> DrillMade:
    search, lapse = _Search(job.lapse.position, (), searcher), job.lapse
    best = search.best(_FOR_THE_BEST)
    played = next((each for each in best if each.line[0] == lapse.played), None)
    played = played or search.after(lapse.played, _FOR_A_MOVE)
    others = popular_moves(lapse, best)
    popular = search.among(others, 2 * _FOR_A_MOVE) if others else []
    confirmed: set[str] = set()
    while drill := drill_from(lapse, best, played, popular, insist=job.insist):
        # A listed answer is accepted without a search, so each gets a long one now.
        if not (move := next((each for each in drill.answers if each not in confirmed), None)):
            break
        confirmed.add(move)
        deeper = search.after(move, _FOR_A_SOLUTION)
        best = best_first([deeper if each.line[0] == move else each for each in best], lapse)
    return DrillMade(drill=drill)


def judge_answer(job: AnswerJob, searcher: NewSearcher) -> Judged:
    search, board = _Search(job.position, job.moves, searcher), job.position.board()
    for move in job.moves:
        board.push_uci(move)
    for effort, margin in _FOR_AN_ANSWER:
        expected, tried = (search.after(each, effort) for each in (job.expected, job.move))
        lost = loss(expected.eval, tried.eval, board.turn)
        if abs(lost - AS_GOOD) >= margin:
            break
    if lost < AS_GOOD:
        return Judged(fault=None)
    answer, *refutation = map(chess.Move.from_uci, tried.line)
    # With no better line, the fault is what the move allows, and gives the solution away nowhere.
    return Judged(fault=explain_fault(board, answer, refutation, (), expected.eval, tried.eval))


class _Search:
    def __init__(self, position: Position, moves: Sequence[str], searcher: NewSearcher) -> None:
        self._moves = (*filter(None, [position.last]), *moves)
        engine = searcher(Game((), start_fen=position.fen, chess960=position.chess960))
        if engine is None:
            raise ServiceError("Drills need Stockfish, which is not installed.")
        self._engine = engine

    def best(self, effort: int) -> list[Searched]:
        return self._look(effort, (), LINES)

    def after(self, move: str, effort: int) -> Searched:
        return self.among([move], effort)[0]

    def among(self, moves: Sequence[str], effort: int) -> list[Searched]:
        return self._look(effort, moves, len(moves))

    def _look(self, effort: int, only: Sequence[str], lines: int) -> list[Searched]:
        verdict = self._engine.look(self._moves, effort * self._engine.budget.nodes, only, lines)
        if verdict is None or not verdict.line:
            raise ServiceError("The engine did not answer. Try again.")
        return [Searched(each.eval, each.line) for each in (verdict, *verdict.others) if each.line]
