"""The one loop that acts on deadlines in the database and has each change announced."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.rounds import daily, rules
from bot.rounds.pool import NoGameError
from bot.rounds.records import Round, State, round_by_id
from bot.storage import privacy
from bot.storage.database import Connection, Database, StorageError, attempt

log = logging.getLogger(__name__)
# Brings the outside in line with a round. It is repeated after a crash, so it is idempotent.
Announce = Callable[[Round], Awaitable[None]]
_LONGEST_SLEEP = 60
_RECOUNT_SECONDS = 2
_RETRY_SECONDS = 5
_MOST_ATTEMPTS = 40
_SERIES_PATIENCE = 120


class Dispatcher:
    def __init__(self, database: Database, announce: Announce, clock: Callable[[], float]) -> None:
        self.listeners: list[Callable[[], None]] = []
        self._database, self._announce, self._clock = database, announce, clock
        self._woken = asyncio.Event()
        self._announcing: dict[int, asyncio.Task[None]] = {}
        self._not_before: dict[int, float] = {}
        self._recounts: dict[int, float] = {}

    def wake(self) -> None:
        self._woken.set()

    def recount(self, round_id: int) -> None:
        """Has an open round announced again soon, once for any number of new guesses."""
        if round_id not in self._recounts:
            self._recounts[round_id] = self._clock() + _RECOUNT_SECONDS
            self.wake()

    async def run(self) -> None:
        try:
            while True:
                self._woken.clear()
                pause: float = _RETRY_SECONDS
                try:
                    pause = await self._tick()
                except StorageError as error:
                    log.error("%s", error)
                except Exception:
                    log.exception("The dispatcher failed.")
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._woken.wait(), pause)
        finally:
            for task in self._announcing.values():
                task.cancel()
            await asyncio.gather(*self._announcing.values(), return_exceptions=True)

    async def drain(self) -> None:
        await asyncio.gather(*self._announcing.values(), return_exceptions=True)

    async def _tick(self) -> float:
        now = self._clock()
        changed, due = await self._database.run(advance, now)
        self._not_before = {key: at for key, at in self._not_before.items() if at > now}
        recounts = [key for key, at in self._recounts.items() if at <= now]
        for round_id in {*changed, *recounts} - self._announcing.keys() - self._not_before.keys():
            self._recounts.pop(round_id, None)
            self._announcing[round_id] = asyncio.create_task(self._show(round_id))
        for listener in self.listeners:
            listener()
        later = [at for at in (*self._recounts.values(), *self._not_before.values()) if at > now]
        return max(0, min([now + _LONGEST_SLEEP, *due, *later]) - self._clock())

    async def _show(self, round_id: int) -> None:
        try:
            round_ = await self._database.run(_begin_announcing, round_id)
            if round_ is None:
                return
            if round_.attempts <= _MOST_ATTEMPTS:
                await self._announce(round_)
            await self._database.run(_note_shown, round_id, round_.state)
        except Exception as error:
            log.warning("Round %d could not be announced; trying again: %r", round_id, error)
            self._not_before[round_id] = self._clock() + await self._back_off(round_id)
        finally:
            del self._announcing[round_id]
            self.wake()

    async def _back_off(self, round_id: int) -> float:
        with suppress(Exception):
            attempts = (await self._database.run(round_by_id, round_id)).attempts
            return float(min(_RETRY_SECONDS * max(attempts, 1) ** 2, 600))
        return _RETRY_SECONDS


def advance(db: Connection, now: float) -> tuple[list[int], list[float]]:
    """Does all that is due. Returns the rounds to announce, and when more falls due."""
    rules.close_due(db, now)
    daily.start_due(db, now)
    privacy.purge_left(db, now)
    waiting = []
    query = "SELECT id, next_at FROM series WHERE live AND next_at IS NOT NULL"
    for series, due in db.execute(query).fetchall():
        if due > now:
            waiting.append(due)
            continue
        try:
            with attempt(db):
                rules.open_next(db, series, now)
        except NoGameError:
            waiting.append(now + _RETRY_SECONDS)
            if now - due > _SERIES_PATIENCE:
                rules.end_series(db, series)
    soonest = db.execute(
        """SELECT min(deadline) FROM rounds WHERE state = 'open'
        UNION ALL SELECT min(next_daily) FROM guilds WHERE left_at IS NULL"""
    ).fetchall()
    changed = [row[0] for row in db.execute("SELECT id FROM rounds WHERE shown IS NOT state")]
    return changed, [*waiting, *(row[0] for row in soonest if row[0] is not None)]


def _begin_announcing(db: Connection, round_id: int) -> Round | None:
    if not db.execute("SELECT 1 FROM rounds WHERE id = ?", (round_id,)).fetchone():
        return None
    db.execute(
        "UPDATE rounds SET attempts = attempts + 1 WHERE id = ? AND shown IS NOT state", (round_id,)
    )
    return round_by_id(db, round_id)


def _note_shown(db: Connection, round_id: int, state: State) -> None:
    db.execute("UPDATE rounds SET shown = ?, attempts = 0 WHERE id = ?", (state, round_id))


def note_message(db: Connection, round_id: int, message: int) -> None:
    db.execute("UPDATE rounds SET message = ? WHERE id = ?", (message, round_id))
