"""Does what falls due in the database, one item and one transaction at a time."""

import asyncio
import logging
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from enum import IntEnum, auto

from bot.core.back_off import BackOff
from bot.core.storage.database import Connection
from bot.core.storage.schedule import Timetable
from bot.core.transactions import Transactions
from bot.core.waiting import keep_working
from games.errors import InputError, ServiceError

log = logging.getLogger(__name__)
_LONGEST_SLEEP = 30
_RETRY_SECONDS = 5
_BACK_OFF = BackOff(10, 120)
_MOST_FAILURES, _SET_ASIDE_SECONDS = 5, 6 * 3600
# After so many items, or so long on one, the more urgent duties are looked at again.
_BATCH, _LONGEST_WAIT = 10, 0.25


class NotYetError(InputError):
    """What is needed may soon be there, so timed work that meets this is only put off."""


class Urgency(IntEnum):
    """Duties of one urgency are done in the order of their features."""

    # People are watching for it.
    LIVE = auto()
    SCHEDULED = auto()
    # After the scheduled work, so that what ended while the bot was down counts in these.
    LATER = auto()


@dataclass(frozen=True)
class Duty:
    """`perform` takes an item's id and the time, and must leave the item no longer due."""

    name: str
    timetable: Timetable
    perform: Callable[[Connection, int, float], object]
    urgency: Urgency


Item = tuple[Duty, int]


def due_items(db: Connection, now: float, waiting: Collection[Item] = ()) -> list[Item]:
    """A batch from the most urgent duty that has any."""
    for duty in _duties(db):
        due = [(duty, each) for each in duty.timetable.due(db, now, _BATCH + len(waiting))]
        if batch := [each for each in due if each not in waiting][:_BATCH]:
            return batch
    return []


def perform(db: Connection, item: Item, now: float) -> None:
    duty, key = item
    if duty.timetable.is_due(db, key, now):  # A command may have got there first.
        duty.perform(db, key, now)


def _duties(db: Connection) -> list[Duty]:
    duties = (duty for feature in db.features for duty in feature.duties)
    return sorted(duties, key=lambda duty: duty.urgency)


def _soonest(db: Connection, now: float) -> list[float]:
    return list(filter(None, (duty.timetable.soonest(db, now) for duty in _duties(db))))


class Dispatcher:
    """Failures are kept in memory, so a restart tries again what was set aside."""

    def __init__(self, transactions: Transactions, clock: Callable[[], float]) -> None:
        self._transactions, self._clock = transactions, clock
        self._changed = asyncio.Event()
        self._under_way: dict[Item, asyncio.Task[None]] = {}
        self._failures: dict[Item, int] = {}
        # On the monotonic clock, which does not jump.
        self._not_before: dict[Item, float] = {}
        transactions.listeners.append(self._changed.set)

    async def run(self) -> None:
        await keep_working(self._work, self._changed, self._under_way.values(), _RETRY_SECONDS)

    async def _work(self) -> float:
        """Does all that is due, and says how long until more is."""
        run = self._transactions.run
        while batch := await run(due_items, now := self._clock(), self._waiting()):
            for item in batch:
                task = self._under_way[item] = asyncio.create_task(self._attempt(item))
                await asyncio.wait([task], timeout=_LONGEST_WAIT)
        pauses = [moment - self._clock() for moment in await run(_soonest, now)]
        pauses += [moment - time.monotonic() for moment in self._not_before.values()]
        return min([_LONGEST_SLEEP, *pauses])

    def _waiting(self) -> set[Item]:
        now = time.monotonic()
        self._not_before = {item: at for item, at in self._not_before.items() if at > now}
        return {*self._under_way, *self._not_before}

    async def _attempt(self, item: Item) -> None:
        try:
            await self._transactions.run(lambda db: perform(db, item, self._clock()))
        except (NotYetError, ServiceError) as error:  # No fault of this item's.
            log.warning("Could not %s %d yet: %s", item[0].name, item[1], error)
            self._not_before[item] = time.monotonic() + _RETRY_SECONDS
        except Exception:
            self._note_failure(item)
        else:
            self._failures.pop(item, None)
        finally:
            del self._under_way[item]
            self._changed.set()

    def _note_failure(self, item: Item) -> None:
        failures = self._failures[item] = self._failures.get(item, 0) + 1
        gives_up = failures >= _MOST_FAILURES
        pause = _SET_ASIDE_SECONDS if gives_up else _BACK_OFF.pause(failures)
        self._not_before[item] = time.monotonic() + pause
        outcome = "it is set aside" if gives_up else "trying again"
        log.exception("Could not %s %d; %s.", item[0].name, item[1], outcome)
