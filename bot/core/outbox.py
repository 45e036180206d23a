"""Sends what the bot owes its channels: in order, with back-off, and once."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.core.back_off import BackOff
from bot.core.pacing import Pacer
from bot.core.posts import Lane, Post
from bot.core.storage import outbox
from bot.core.storage.database import Connection, Database, StorageError
from bot.core.storage.outbox import Owed
from bot.core.transactions import Transactions
from bot.core.waiting import keep_working
from games.errors import InputError, ServiceError

log = logging.getLogger(__name__)
# Takes a post, and whether an earlier attempt may have got through. It raises ServiceError in an
# outage, and InputError if the post can never be sent.
Deliver = Callable[[Post, bool], Awaitable[None]]
_AT_ONCE = {
    Lane.LIVE: 32,
    Lane.LIVE_MANY: 12,
    Lane.LIVE_EDITS: 4,
    Lane.BULK: 16,
    Lane.BULK_EDITS: 8,
}
_LONGEST_SLEEP = 30
_RETRY_SECONDS = 1
_BACK_OFF = BackOff(_RETRY_SECONDS, 120)
# An outage is waited out for about a day. A bug is not.
_MOST_ATTEMPTS_IN_AN_OUTAGE, _MOST_ATTEMPTS = 800, 5
_EDIT_SPACING = 2


@dataclass(frozen=True)
class IfUnsent:
    """A hook, for when a post of that kind is given up. `undo` takes its subject and the time."""

    kind: str
    undo: Callable[[Connection, int, float], None]


class Outbox:
    def __init__(
        self,
        database: Database,
        transactions: Transactions,
        deliver: Deliver,
        clock: Callable[[], float],
    ) -> None:
        self.pacer = Pacer()
        self._database, self._transactions = database, transactions
        self._deliver, self._clock = deliver, clock
        self._sending: dict[Owed, asyncio.Task[None]] = {}
        self._changed = asyncio.Event()
        self._is_draining = False
        transactions.listeners.append(self._changed.set)

    async def run(self) -> None:
        await keep_working(self._send_due, self._changed, self._sending.values(), _RETRY_SECONDS)

    async def drain(self) -> None:
        """Finishes the posts in hand. The rest stay stored for the next start."""
        self._is_draining = True
        await asyncio.gather(*self._sending.values(), return_exceptions=True)

    async def _send_due(self) -> float:
        if self._is_draining:
            return _LONGEST_SLEEP
        claimed, moments = await self._database.run(_claim, list(self._sending), self._clock())
        for owed in claimed:
            self._sending[owed] = asyncio.create_task(self._send(owed))
        return min([_LONGEST_SLEEP, *(moment - self._clock() for moment in moments)])

    async def _send(self, owed: Owed) -> None:
        try:
            await self._try(owed)
        except StorageError as error:
            log.error("%s", error)
            await asyncio.sleep(_RETRY_SECONDS)
        finally:
            del self._sending[owed]
            self._changed.set()

    async def _try(self, owed: Owed) -> None:
        post = owed.post
        name = f"The {post.kind} of {post.subject} in channel {post.channel}"
        try:
            await self._deliver(post, owed.attempts > 1)
        except InputError as error:
            log.warning("%s is dropped: %s", name, error)
            await self._give_up(post)
            await self._database.run(outbox.settle, owed, self._clock())
        except Exception as error:
            is_outage = isinstance(error, ServiceError)
            if owed.attempts >= (_MOST_ATTEMPTS_IN_AN_OUTAGE if is_outage else _MOST_ATTEMPTS):
                log.exception("%s keeps failing, and is set aside.", name)
                await self._give_up(post)
                await self._database.run(outbox.postpone, owed, None)
            else:
                log.warning("%s will be tried again: %r", name, error, exc_info=not is_outage)
                due = self._clock() + _BACK_OFF.pause(owed.attempts)
                await self._database.run(outbox.postpone, owed, due)
        else:
            await self._database.run(outbox.settle, owed, self._clock() + _EDIT_SPACING)

    async def _give_up(self, post: Post) -> None:
        """Whatever broke the post may break this too, and it must still leave the queue."""
        try:
            for hook in self._database.features.hooks(IfUnsent):
                if hook.kind == post.kind:
                    await self._transactions.run(hook.undo, post.subject, self._clock())
        except StorageError:
            raise
        except Exception:
            log.exception("The %s of %d could not be undone.", post.kind, post.subject)


def _claim(db: Connection, sending: list[Owed], now: float) -> tuple[list[Owed], list[float]]:
    busy, in_lane = [each.id for each in sending], Counter(each.post.lane for each in sending)
    claimed = [
        owed
        for lane, most in _AT_ONCE.items()
        for owed in outbox.claim(db, lane, now, busy, most - in_lane[lane])
    ]
    return claimed, list(filter(None, (outbox.soonest(db, lane, now) for lane in Lane)))
