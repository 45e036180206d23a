"""After an upgrade, scores the pool's games again, so that rounds are against today's model."""

import asyncio
import logging

from bot.core.fair_queue import BACKGROUND
from bot.core.job_queue import JobQueue
from bot.core.storage.database import Connection, Database
from bot.features.pool.store import pool
from games.errors import ServiceError
from models.report import Report
from workers.jobs import ScoreJob

log = logging.getLogger(__name__)
_BETWEEN_PASSES = 3600


class ReportRefresher:
    """Until its turn comes, a game is played with its old report, upgraded as it is read."""

    def __init__(self, database: Database, jobs: JobQueue) -> None:
        self._database, self._jobs = database, jobs

    async def run(self) -> None:
        while True:
            try:
                await self.refresh_all()
            except ServiceError as error:
                log.warning("The pool's older reports are not all renewed yet: %s", error)
            await asyncio.sleep(_BETWEEN_PASSES)

    async def refresh_all(self) -> None:
        after = 0
        while entry := await self._database.run(pool.next_outdated, after):
            after = entry
            try:
                await self._refresh(entry)
            except ServiceError:
                raise
            except Exception:
                log.exception("Pool entry %d keeps its older report.", entry)

    async def _refresh(self, entry: int) -> None:
        if game := await self._database.run(pool.game_of, entry):
            scored = await self._jobs.score(ScoreJob(game=game, card=False), BACKGROUND)
            await self._database.run(_replace_report, entry, scored.report)


def _replace_report(db: Connection, entry: int, report: Report) -> None:
    # A round may have taken the game meanwhile, and its card must agree with the locked guess.
    if report.ratings is None or pool.next_outdated(db, entry - 1) != entry:
        return
    pool.make_ready(db, entry, report)
    if report.in_training_dates and pool.source_of(db, entry) == "arena":
        pool.set_aside(db, entry)
