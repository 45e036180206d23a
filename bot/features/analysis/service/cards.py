"""Keeps the game behind each card, its full review, and the moves that members try in it."""

from collections import OrderedDict
from collections.abc import Callable
from typing import TypeVar

import chess

from bot.core.job_queue import JobQueue
from bot.core.storage.database import Database, StorageError
from bot.features.analysis import store
from bot.features.analysis.rules import Verdict
from games.errors import InputError
from games.game import Game
from models.report import Report
from models.review.commentary import MoveNote
from workers.jobs import ScoreJob, TryMoveJob

_REVIEWS_IN_MEMORY, _GAMES_IN_MEMORY, _TRIES_IN_MEMORY = 32, 128, 256
_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


def review_job(job: ScoreJob, analysed: Game | None = None) -> ScoreJob:
    """The same for a game however it was asked for, so that one cached review serves all."""
    return ScoreJob(
        game=job.game, scale=job.scale, card=False, review=True, level=job.level, analysed=analysed
    )


class Cards:
    def __init__(self, database: Database, jobs: JobQueue, clock: Callable[[], float]) -> None:
        self._database, self._jobs, self._clock = database, jobs, clock
        self._reviews: OrderedDict[int, Report] = OrderedDict()
        self._analysed: OrderedDict[int, Game] = OrderedDict()
        self._tries: OrderedDict[tuple[int, int, chess.Move], MoveNote] = OrderedDict()

    async def keep(self, card: int, member: int, job: ScoreJob) -> bool:
        """False if the database cannot. The card then goes out without buttons."""
        try:
            await self._database.run(store.save, card, member, job.model_dump_json(), self._clock())
        except StorageError:
            return False
        return True

    def review_ahead(self, card: int, job: ScoreJob, report: Report) -> None:
        """So that the first press of a button finds it done, or at least the search for evals."""
        if report.complete and report.accuracy:  # No other review is cached.
            _keep(self._analysed, card, report.game, _GAMES_IN_MEMORY)
            self._jobs.prefetch(review_job(job, report.game))

    async def job(self, card: int) -> ScoreJob:
        stored = await self._database.run(store.job_of, card, self._clock())
        if stored is None:
            raise InputError(
                f"I no longer have that game: I keep one for {store.KEPT_DAYS} days, unless its "
                "sender asks to be forgotten. Send it again."
            )
        return ScoreJob.model_validate_json(stored)

    async def review(self, card: int, job: ScoreJob, member: int) -> Report:
        """Kept in memory, so that stepping through it never waits for a worker."""
        report = self._reviews.pop(card, None)
        if report is None:
            full = review_job(job, self._analysed.get(card))
            report = (await self._jobs.score(full, member)).report
        if report.complete:
            _keep(self._reviews, card, report, _REVIEWS_IN_MEMORY)
        return report

    async def try_move(
        self, card: int, review: Report, ply: int, move: chess.Move, member: int
    ) -> Verdict:
        """Kept in memory too, so that its line stays the same from press to press."""
        assert review.commentary
        game, ratings = review.game, review.ratings and review.ratings.on("lichess")
        note = self._tries.pop((card, ply, move), None)
        if note is None:
            level = ratings.side(game.mover(ply)).guess if ratings else (await self.job(card)).level
            better = review.commentary.moves[ply].better
            job = TryMoveJob(game=game, ply=ply, move=move.uci(), better=better, level=level)
            note = (await self._jobs.run(job, member)).note
        _keep(self._tries, (card, ply, move), note, _TRIES_IN_MEMORY)
        return Verdict(game, ply, move, note)


def _keep(memory: OrderedDict[_Key, _Value], key: _Key, value: _Value, most: int) -> None:
    memory[key] = value
    if len(memory) > most:
        memory.popitem(last=False)
