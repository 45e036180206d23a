"""Turns a game's mistakes into drills, the most promising first, and judges an answer."""

from collections.abc import AsyncIterator, Iterable

import chess

from bot.features.players.service.surveys import Run
from bot.features.practice.rules import Attempt
from models.practice.drills import Drill, may_teach, promise
from models.practice.habits import Lapse
from models.tactics.facts import Explanation, Fault
from workers.jobs import AnswerJob, DrillJob

# A game that went badly wrong would otherwise fill the deck.
_MOST_OF_A_GAME, _MOST_SEARCHED = 2, 5


async def drills_of(lapses: Iterable[Lapse], run: Run) -> AsyncIterator[Drill]:
    """For one game's. A chance that was missed move after move is drilled once."""
    drills: list[Drill] = []
    for lapse in sorted(filter(may_teach, lapses), key=promise, reverse=True)[:_MOST_SEARCHED]:
        if len(drills) == _MOST_OF_A_GAME:
            return
        if any(_is_the_same(lapse.fault, each.fault) for each in drills):
            continue
        drill = (await run(DrillJob(lapse=lapse))).drill
        if drill and not any(_has_the_same_answer(drill, each) for each in drills):
            drills.append(drill)
            yield drill


async def judged(attempt: Attempt, drill: Drill, move: str, run: Run) -> Attempt:
    if attempt.is_known_right(drill, move):
        return attempt.answered(drill, move)
    if not attempt.moves and move == drill.played:
        # What it missed is the answer, so only what it allows is told.
        cause = None if drill.fault.is_missed else drill.fault.cause
        return attempt.refuted(move, Fault(cause, drill.fault.refutation, Explanation()))
    job = AnswerJob(
        position=drill.position, moves=attempt.moves, move=move, expected=attempt.expected(drill)
    )
    fault = (await run(job)).fault
    return attempt.refuted(move, fault) if fault else attempt.answered(drill, move)


def _has_the_same_answer(one: Drill, other: Drill) -> bool:
    """The same piece to the same square, wherever it has gone meanwhile."""

    def aim(drill: Drill, answer: str) -> tuple[int | None, int]:
        move = chess.Move.from_uci(answer)
        return drill.position.board().piece_type_at(move.from_square), move.to_square

    return any(aim(one, one.answers[0]) == aim(other, each) for each in other.answers)


def _is_the_same(one: Fault | None, other: Fault) -> bool:
    return bool(one and one.cause and one.named_move == other.named_move)
