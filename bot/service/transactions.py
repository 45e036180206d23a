"""Runs use cases, a transaction each, and tells the background loops when something changed."""

import logging
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from pydantic import ValidationError

from bot.service.job_queue import JobQueue
from bot.storage import pool, reports
from bot.storage.database import Connection, Database
from bot.storage.reports import StaleReportError
from games.errors import InputError
from workers.jobs import ScoreJob

log = logging.getLogger(__name__)
_P = ParamSpec("_P")
_R = TypeVar("_R")
# Takes turns at the workers like a member, since someone may be waiting.
_RESCORING = -2


class Transactions:
    def __init__(self, database: Database, jobs: JobQueue) -> None:
        self.listeners: list[Callable[[], None]] = []
        self._database, self._jobs = database, jobs

    async def run(
        self, work: Callable[Concatenate[Connection, _P], _R], *args: _P.args, **kwargs: _P.kwargs
    ) -> _R:
        """If `work` meets a stored report that cannot be read, it is scored again first."""

        def watched(db: Connection) -> tuple[_R, bool]:
            before = db.total_changes
            return work(db, *args, **kwargs), db.total_changes != before

        rescored: set[int] = set()
        while True:
            try:
                result, has_changed = await self._database.run(watched)
            except StaleReportError as stale:
                if stale.entry in rescored:
                    raise InputError("That round's game can no longer be shown.") from stale
                rescored.add(stale.entry)
                await self._rescore(stale.entry)
            else:
                if has_changed:
                    self.announce_change()
                return result

    def announce_change(self) -> None:
        for listener in self.listeners:
            listener()

    async def _rescore(self, entry: int) -> None:
        try:
            if game := await self._database.run(pool.game_of, entry):
                scored = await self._jobs.score(ScoreJob(game=game, card=False), _RESCORING)
                if scored.report.ratings is None:
                    raise InputError("the model gives it no rating")
                await self._database.run(reports.save, entry, scored.report)
        except (InputError, ValidationError) as error:
            log.error("Pool entry %d cannot be scored again, and is set aside: %s", entry, error)
            await self._database.run(pool.set_aside, entry)
