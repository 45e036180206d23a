"""The long-lived parts that the front ends share, and their background loops."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from bot.rounds.dispatcher import Announce, Dispatcher
from bot.rounds.filler import Filler
from bot.service import reading
from bot.service.fair_queue import Admission
from bot.service.finding import Finder
from bot.service.job_queue import JobQueue, workers_for
from bot.service.readers import ReaderPool
from bot.settings import Settings
from bot.show.director import Director
from bot.show.server import serve_shows
from bot.storage.cache import Cache
from bot.storage.database import Database


class App:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        announce: Announce,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.settings, self.database, self.clock = settings, database, clock
        self.cache = Cache(database)
        self.finder = Finder(settings, self.cache)
        self.admission = Admission()
        self.readers = ReaderPool(self.admission)
        self.jobs = JobQueue(workers_for(settings), self.cache)
        lichess = self.finder.sites.lichess
        self.filler = Filler(database, self.jobs, lichess if settings.guesselo_fill_pool else None)
        self.dispatcher = Dispatcher(database, announce, clock)
        self.director = Director(database, self.dispatcher, self.filler, settings.twitch_url, clock)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        loops: list[asyncio.Task[None]] = []
        try:
            await asyncio.gather(self.readers.warm_up(reading.warm_up), self.jobs.workers.warm_up())
            async with serve_shows(self.settings, self.director):
                parts = (self.dispatcher, self.filler, self.director)
                loops = [asyncio.create_task(part.run()) for part in parts]
                yield
        finally:
            for loop in loops:
                loop.cancel()
            await asyncio.gather(*loops, return_exceptions=True)
            self.finder.close()
            self.readers.close()
            await self.jobs.close()
