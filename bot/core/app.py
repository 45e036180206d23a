"""The long-lived parts that the front ends share, and their background loops."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import TypeVar

from bot.core import reading
from bot.core.dispatcher import Dispatcher
from bot.core.fair_queue import Admission
from bot.core.finding import Finder
from bot.core.housekeeping import Housekeeping
from bot.core.job_queue import JobQueue, workers_for
from bot.core.outbox import Deliver, Outbox
from bot.core.pictures import Pictures
from bot.core.readers import ReaderPool
from bot.core.settings import Settings
from bot.core.storage.cache import Cache
from bot.core.storage.database import Connection, Database
from bot.core.transactions import Transactions
from bot.core.unanswered import Unanswered
from games.errors import InputError
from games.game import Game

_Part = TypeVar("_Part")


@dataclass(frozen=True)
class Guard:
    """A hook: keeps a game's ratings from a member who asks about it."""

    is_secret: Callable[[Connection, Game, int], bool]
    refusal: str


class App:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        deliver: Deliver,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.settings, self.database, self.clock = settings, database, clock
        self.features = database.features
        self.cache = Cache(database)
        self.finder = Finder(settings, self.cache)
        self.admission = Admission()
        self.readers = ReaderPool(self.admission)
        self.jobs = JobQueue(workers_for(settings), self.cache)
        self.pictures = Pictures(self.jobs)
        self.unanswered = Unanswered(database)
        self.transactions = Transactions(database, self.jobs)
        # How a front end calls a use case.
        self.run = self.transactions.run
        self.dispatcher = Dispatcher(self.transactions, clock)
        self.housekeeping = Housekeeping(database, self.transactions, clock)
        self.outbox = Outbox(database, self.transactions, deliver, clock)
        self._parts: list[object] = []
        for feature in self.features:
            self._parts += [make(self) for make in feature.parts]

    def part(self, kind: type[_Part]) -> _Part:
        """A feature's long-lived object."""
        return next(each for each in self._parts if isinstance(each, kind))

    async def is_secret(self, game: Game, member: int) -> bool:
        """It also notes that the member now knows the game."""
        return bool(await self._refusals(game, member))

    @asynccontextmanager
    async def unless_secret(self, game: Game, member: int) -> AsyncIterator[None]:
        """Goes around the scoring for any reply that shows a game's ratings, real or guessed."""
        await self._refuse_if_secret(game, member)
        yield
        # It may have become secret meanwhile.
        await self._refuse_if_secret(game, member)

    async def _refuse_if_secret(self, game: Game, member: int) -> None:
        if refusals := await self._refusals(game, member):
            raise InputError(refusals[0])

    async def _refusals(self, game: Game, member: int) -> list[str]:
        guards = self.features.hooks(Guard)
        return [each.refusal for each in guards if await self.run(each.is_secret, game, member)]

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        loops: list[asyncio.Task[None]] = []
        try:
            await asyncio.gather(self.readers.warm_up(reading.warm_up), self.jobs.workers.warm_up())
            async with AsyncExitStack() as stack:
                for feature in self.features:
                    for server in feature.servers:
                        await stack.enter_async_context(server(self))
                own = (self.dispatcher.run(), self.outbox.run(), self.housekeeping.run())
                others = (loop(self) for feature in self.features for loop in feature.loops)
                loops = [asyncio.ensure_future(each) for each in (*own, *others)]
                yield
        finally:
            for loop in loops:
                loop.cancel()
            await asyncio.gather(*loops, return_exceptions=True)
            self.finder.close()
            self.pictures.close()
            self.readers.close()
            await self.jobs.close()
