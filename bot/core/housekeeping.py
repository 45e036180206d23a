"""Deletes what is no longer to be kept, and sees that its bytes go too."""

import asyncio
import logging
from collections.abc import Callable, Collection
from pathlib import Path

from bot.core.storage import cache, copies, deletion, departures
from bot.core.storage.database import SMALL_BYTES, Database, StorageError
from bot.core.transactions import Transactions
from bot.core.waiting import keep_working

log = logging.getLogger(__name__)
_PAUSE, _RETRY_SECONDS = 60, 5
# The servers that Discord says the bot is in just now, or None while it has not said.
Roster = Callable[[], Collection[int] | None]


class Housekeeping:
    def __init__(
        self, database: Database, transactions: Transactions, clock: Callable[[], float]
    ) -> None:
        self.roster: Roster = lambda: None
        self._database, self._transactions, self._clock = database, transactions, clock
        self._changed = asyncio.Event()
        self._scrubbing = asyncio.Lock()
        self._owes_a_scrub = True  # The last run may have been stopped during one.
        self._unscrubbed_copies: set[Path] = set()

    def wake(self) -> None:
        self._changed.set()

    async def run(self) -> None:
        await keep_working(self.sweep, self._changed, (), _RETRY_SECONDS)

    async def sweep(self) -> float:
        """Returns how long to rest."""
        run = self._database.run
        await asyncio.to_thread(copies.drop_expired, self._database.path.parent, self._clock())
        if (present := self.roster()) is not None:
            await self._transactions.run(departures.note_present, present, self._clock())
            for guild in await run(departures.past_grace, self._clock()):
                await self._delete_server(guild)
        for each in deletion.deletions(self._database.features):
            has_more: object = True
            while has_more and each.expired:
                has_more = await run(each.expired, self._clock())
        while await run(cache.GENERAL.drop_expired):
            pass
        await self._scrub()
        await self._database.empty_log()
        return _PAUSE

    async def forget_member(self, member: int) -> None:
        await self._database.forgetting(member, self._forget(member))

    async def _forget(self, member: int) -> None:
        await self._transactions.run(deletion.forget_member, member)
        self._owes_a_scrub = True
        path, features = self._database.path, self._database.features
        try:
            await asyncio.to_thread(deletion.forget_in_copies, path, features, member)
        finally:
            self._unscrubbed_copies.update(kept := copies.upgrade_copies(path))
            if sum(each.stat().st_size for each in (path, *kept)) <= SMALL_BYTES:
                await self._scrub()
            else:  # The rows are gone, and the member need not wait while every page is read.
                self.wake()

    async def _scrub(self) -> None:
        """All who ask during one pass share the next."""
        async with self._scrubbing:
            if self._owes_a_scrub:
                self._owes_a_scrub = is_done = False
                try:
                    is_done = await self._database.scrub()
                finally:
                    self._owes_a_scrub |= not is_done
            for copy in list(self._unscrubbed_copies):
                await self._scrub_copy(copy)

    async def _scrub_copy(self, copy: Path) -> None:
        self._unscrubbed_copies.remove(copy)
        try:
            done = 0
            while await asyncio.to_thread(deletion.scrub_a_bite_of, copy, done):
                done += 1
        except StorageError as error:
            if copy in copies.upgrade_copies(self._database.path):  # Else it has expired.
                log.info("Deleted rows in %s are overwritten later: %s", copy, error)
                self._unscrubbed_copies.add(copy)

    async def _delete_server(self, guild: int) -> None:
        """What the database says is not enough: it may be from a backup, or have been locked."""
        while (present := self.roster()) is not None and guild not in present:
            if not await self._database.run(departures.delete_a_bite, guild):
                self._owes_a_scrub = True
                log.info("Deleted the data of server %d, which the bot has left.", guild)
                return
