"""Keeps the pool stocked from finished Lichess arenas, scores its games ahead, and prunes it."""

import asyncio
import logging
import random
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import TypeVar

from bot.core.fair_queue import BACKGROUND
from bot.core.job_queue import JobQueue
from bot.core.sites import SiteQueue
from bot.core.storage.database import Database, StorageError
from bot.core.waiting import until_set
from bot.features.pool.rules.stock import Shelf, band_of
from bot.features.pool.service import pool
from bot.features.pool.store import pool as stored_pool
from games.errors import InputError, ServiceError
from games.lichess import Arena, Lichess
from workers.jobs import ScoreJob, WorkersAwayError

log = logging.getLogger(__name__)
_R = TypeVar("_R")
_GAMES_PER_BITE = 40  # Two seconds of Lichess's stream.
_BETWEEN_BITES, _AFTER_FAILURE, _WHEN_FULL = 15, 60, 60
_ARENA_REST = 1800
_WAIT_FOR_A_GAME = 45
_MOST_FAILURES = 20


class PoolStocker:
    """With no `lichess`, it only scores the games that were imported."""

    def __init__(
        self,
        database: Database,
        jobs: JobQueue,
        lichess: SiteQueue[Lichess] | None,
        clock: Callable[[], float],
    ) -> None:
        self._clock = clock
        self._database, self._jobs, self._lichess = database, jobs, lichess
        self._visited: dict[str, float] = {}
        self._arenas: list[Arena] = []
        self._failures: Counter[int] = Counter()
        self._wanted = asyncio.Event()
        self._stepped = asyncio.Event()
        # One at a time, or a burst of starts would fill the database's queue ahead of guesses.
        self._starting = asyncio.Lock()
        self._is_idle = False

    @property
    def fetches(self) -> bool:
        return self._lichess is not None

    async def with_a_game(
        self,
        start: Callable[[], Awaitable[_R]],
        on_waiting: Callable[[], Awaitable[None]] | None = None,
    ) -> _R:
        """Runs `start`, waiting for the pool if it has no game yet but may soon.

        `on_waiting` is called once, as the wait begins, unless no game can be on its way.
        """
        deadline = time.monotonic() + _WAIT_FOR_A_GAME
        self._is_idle = False
        try:
            while True:
                try:
                    async with self._starting:
                        return await start()
                except pool.NoGameError:
                    if self._is_idle or time.monotonic() > deadline:
                        raise
                self._stepped.clear()
                self._wanted.set()
                if on_waiting and await self._may_fill():
                    await on_waiting()
                    on_waiting = None
                await until_set(self._stepped, deadline - time.monotonic())
        finally:
            self._wanted.set()

    def wake(self) -> None:
        self._wanted.set()

    async def run(self) -> None:
        while True:
            self._wanted.clear()
            try:
                pause = await self.step()
            except (ServiceError, InputError) as error:
                log.warning("The pool could not be filled: %s", error)
                pause = _AFTER_FAILURE
            except Exception:
                log.exception("The pool could not be filled.")
                pause = _AFTER_FAILURE
            self._is_idle = pause >= _AFTER_FAILURE
            self._stepped.set()
            if pause:
                await until_set(self._wanted, pause)

    async def step(self) -> float:
        """Scores one game, or takes one bite of an arena. Returns how long to rest."""
        run = self._database.run
        if entry := await run(stored_pool.next_unscored):
            await self._score(entry)
            return 0 if await run(stored_pool.next_unscored) else _BETWEEN_BITES
        if self.fetches and await run(pool.prune, self._clock()) > 0:
            return 0
        lacking = await run(pool.shortfall, self._clock())
        if not lacking or self._lichess is None:
            return _WHEN_FULL
        arena = await self._choose(self._lichess, lacking)
        if arena is None:
            return _WHEN_FULL
        games = await self._lichess.ask_when_free(
            lambda site: site.arena_games(arena.id, _GAMES_PER_BITE)
        )
        return 0 if await run(pool.add_fetched, games, self._clock()) else _BETWEEN_BITES

    async def _may_fill(self) -> bool:
        return self.fetches or bool(await self._database.run(stored_pool.next_unscored))

    async def _score(self, entry: int) -> None:
        try:
            game = await self._database.run(stored_pool.game_of, entry)
            if game is None:
                return
            scored = await self._jobs.score(ScoreJob(game=game, card=False), BACKGROUND)
        except (WorkersAwayError, StorageError):
            raise
        except Exception:
            # One game that cannot be scored must not hold up the rest for ever.
            self._failures[entry] += 1
            if self._failures[entry] >= _MOST_FAILURES:
                await self._database.run(stored_pool.set_aside, entry)
            raise
        await self._database.run(pool.accept_report, entry, scored.report)

    async def _choose(self, lichess: SiteQueue[Lichess], lacking: Counter[Shelf]) -> Arena | None:
        now = time.monotonic()
        self._visited = {key: at for key, at in self._visited.items() if now - at < _ARENA_REST}
        if "list" not in self._visited:
            self._arenas = await lichess.ask_when_free(Lichess.finished_arenas)
            self._visited["list"] = now

        def promise(arena: Arena) -> float:
            lowest = band_of(arena.min_rating or 0)
            bands = range(lowest, band_of((arena.max_rating or 9999) - 1) + 1)
            return sum((arena.speed, band) in lacking for band in bands) / max(len(bands), 1)

        fresh = [each for each in self._arenas if each.id not in self._visited and promise(each)]
        if not fresh:
            return None
        arena = max(fresh, key=lambda each: promise(each) + random.random() / 10)
        self._visited[arena.id] = now
        return arena
