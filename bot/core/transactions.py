"""Runs use cases, a transaction each, and tells the background loops when something changed."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, TypeVar

from bot.core.job_queue import JobQueue
from bot.core.storage.database import Connection, Database
from games.errors import InputError

_P = ParamSpec("_P")
_R = TypeVar("_R")


@dataclass(frozen=True)
class Repair:
    """A hook: `mend` does the slow work that a transaction could not wait for."""

    error: type[Exception]
    mend: Callable[[Database, JobQueue, Any], Awaitable[None]]
    if_in_vain: str


class Transactions:
    def __init__(self, database: Database, jobs: JobQueue) -> None:
        self.listeners: list[Callable[[], None]] = []
        self._database, self._jobs = database, jobs

    async def run(
        self, work: Callable[Concatenate[Connection, _P], _R], *args: _P.args, **kwargs: _P.kwargs
    ) -> _R:
        """If `work` fails in a way that a feature can repair, it runs again after the repair."""

        def watched(db: Connection) -> tuple[_R, bool]:
            before = db.total_changes
            return work(db, *args, **kwargs), db.total_changes != before

        tried: set[str] = set()
        while True:
            try:
                result, has_changed = await self._database.run(watched)
            except Exception as error:
                repairs = self._database.features.hooks(Repair)
                repair = next((each for each in repairs if isinstance(error, each.error)), None)
                if repair is None:
                    raise
                if str(error) in tried:
                    raise InputError(repair.if_in_vain) from error
                tried.add(str(error))
                await repair.mend(self._database, self._jobs, error)
            else:
                if has_changed:
                    self.announce_change()
                return result

    def announce_change(self) -> None:
        for listener in self.listeners:
            listener()
