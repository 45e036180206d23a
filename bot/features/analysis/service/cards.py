"""Keeps the game behind each card, and reviews it in full when someone first asks."""

from collections import OrderedDict
from collections.abc import Callable

from bot.core.job_queue import JobQueue
from bot.core.storage.database import Database, StorageError
from bot.features.analysis import store
from games.errors import InputError
from models.report import Report
from workers.jobs import ScoreJob

_REVIEWS_IN_MEMORY = 32


def review_job(job: ScoreJob) -> ScoreJob:
    """The same for a game however it was asked for, so that one cached review serves all."""
    return ScoreJob(game=job.game, scale=job.scale, card=False, review=True, level=job.level)


class Cards:
    def __init__(self, database: Database, jobs: JobQueue, clock: Callable[[], float]) -> None:
        self._database, self._jobs, self._clock = database, jobs, clock
        self._reviews: OrderedDict[int, Report] = OrderedDict()

    async def keep(self, card: int, member: int, job: ScoreJob) -> bool:
        """False if the database cannot. The card then goes out without buttons."""
        try:
            await self._database.run(store.save, card, member, job.model_dump_json(), self._clock())
        except StorageError:
            return False
        return True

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
        report = report or (await self._jobs.score(review_job(job), member)).report
        if report.complete:
            self._reviews[card] = report
        if len(self._reviews) > _REVIEWS_IN_MEMORY:
            self._reviews.popitem(last=False)
        return report
