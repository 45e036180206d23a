"""Does what falls due in the database, one item and one transaction at a time."""

import asyncio
import logging
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass

from bot.back_off import BackOff
from bot.service import daily, duels, rounds, seasons, starting, weekly
from bot.service.pool import NoGameError
from bot.service.transactions import Transactions
from bot.service.waiting import keep_working
from bot.storage import schedule
from bot.storage.database import Connection
from bot.storage.schedule import Timetable
from games.errors import ServiceError

log = logging.getLogger(__name__)
_LONGEST_SLEEP = 30
_RETRY_SECONDS = 5
_BACK_OFF = BackOff(10, 120)
_MOST_FAILURES, _SET_ASIDE_SECONDS = 5, 6 * 3600
# After so many items, or so long on one, the more urgent duties are looked at again.
_BATCH, _LONGEST_WAIT = 10, 0.25


@dataclass(frozen=True)
class Duty:
    """`perform` takes an item's id and the time, and must leave the item no longer due."""

    name: str
    timetable: Timetable
    perform: Callable[[Connection, int, float], object]


# Most urgent first.
DUTIES = (
    Duty("close round", schedule.LIVE_DEADLINES, rounds.close),
    Duty("continue series", schedule.NEXT_ROUNDS, rounds.continue_series),
    Duty("start waiting round", schedule.WAITING_ROUNDS, starting.start_waiting),
    Duty("start the weekly series of server", schedule.WEEKLY_SERIES, weekly.start_due_series),
    Duty("start the daily game of server", schedule.DAILY_GAMES, daily.start_due),
    Duty("close daily round", schedule.DAILY_DEADLINES, rounds.close),
    Duty("drop challenge", schedule.CHALLENGES, duels.drop_challenge),
    # After the rounds, so that one which ended while the bot was down still counts in these.
    Duty("close season", schedule.SEASON_ENDS, seasons.close_due),
    Duty("sum up the week of server", schedule.WEEKLY_POSTS, weekly.owe_due_recap),
)
Item = tuple[Duty, int]


def due_items(db: Connection, now: float, waiting: Collection[Item] = ()) -> list[Item]:
    """A batch from the most urgent duty that has any."""
    for duty in DUTIES:
        due = [(duty, each) for each in duty.timetable.due(db, now, _BATCH + len(waiting))]
        if batch := [each for each in due if each not in waiting][:_BATCH]:
            return batch
    return []


def perform(db: Connection, item: Item, now: float) -> None:
    duty, key = item
    if duty.timetable.is_due(db, key, now):  # A command may have got there first.
        duty.perform(db, key, now)


def _soonest(db: Connection, now: float) -> list[float]:
    return list(filter(None, (duty.timetable.soonest(db, now) for duty in DUTIES)))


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
        except (NoGameError, ServiceError) as error:  # No fault of this item's.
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
