"""Scores a game again when a use case meets its stored report and cannot read it."""

import logging

from pydantic import ValidationError

from bot.core.job_queue import JobQueue
from bot.core.storage.database import Database
from bot.features.pool.store import pool, reports
from bot.features.pool.store.reports import StaleReportError
from games.errors import InputError
from workers.jobs import ScoreJob

log = logging.getLogger(__name__)

# Takes turns at the workers like a member, since someone may be waiting.
_RESCORING = -2


async def rescore(database: Database, jobs: JobQueue, stale: StaleReportError) -> None:
    entry = stale.entry
    try:
        if game := await database.run(pool.game_of, entry):
            scored = await jobs.score(ScoreJob(game=game, card=False), _RESCORING)
            if scored.report.ratings is None:
                raise InputError("the model gives it no rating")
            await database.run(reports.save, entry, scored.report)
    except (InputError, ValidationError) as error:
        log.error("Pool entry %d cannot be scored again, and is set aside: %s", entry, error)
        await database.run(pool.set_aside, entry)
