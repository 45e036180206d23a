"""The long-lived parts that the front ends share, and their background loops."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager

from bot.rounds.modes import Mode
from bot.rounds.options import Options
from bot.rounds.round import Round
from bot.service import pool, reading, rounds
from bot.service.cards import Cards
from bot.service.chesscom_stocker import ChesscomStocker
from bot.service.dispatcher import Dispatcher
from bot.service.fair_queue import Admission
from bot.service.finding import Finder
from bot.service.housekeeping import Housekeeping
from bot.service.job_queue import JobQueue, workers_for
from bot.service.outbox import Deliver, Outbox
from bot.service.pictures import Pictures
from bot.service.pool_stocker import PoolStocker
from bot.service.readers import ReaderPool
from bot.service.report_refresher import ReportRefresher
from bot.service.transactions import Transactions
from bot.service.unanswered import Unanswered
from bot.settings import Settings
from bot.show.director import Director
from bot.show.server import serve_shows
from bot.storage.cache import Cache
from bot.storage.database import Database
from games.errors import InputError
from games.game import Game


class App:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        deliver: Deliver,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.settings, self.database, self.clock = settings, database, clock
        self.cache = Cache(database)
        self.finder = Finder(settings, self.cache)
        self.admission = Admission()
        self.readers = ReaderPool(self.admission)
        self.jobs = JobQueue(workers_for(settings), self.cache)
        self.pictures = Pictures(self.jobs)
        self.cards = Cards(database, self.jobs, clock)
        self.unanswered = Unanswered(database)
        self.transactions = Transactions(database, self.jobs)
        # How a front end calls a use case.
        self.run = self.transactions.run
        lichess = self.finder.sites.lichess if settings.guesselo_fill_pool else None
        self.stocker = PoolStocker(database, self.jobs, lichess, clock)
        self.dispatcher = Dispatcher(self.transactions, clock)
        self.housekeeping = Housekeeping(database, self.transactions, clock)
        self.outbox = Outbox(database, self.transactions, deliver, clock)
        self.director = Director(self.transactions, self.stocker, settings.twitch_url, clock)

    async def start_round(
        self,
        mode: Mode,
        guild: int,
        channel: int | None,
        starter: int,
        options: Options,
        invited: Iterable[int] = (),
    ) -> Round:
        """Waits for a game, if the pool may soon have one."""
        series = (mode, guild, channel, starter, options)
        return await self.stocker.with_a_game(
            lambda: self.run(rounds.start, *series, self.clock(), invited=invited)
        )

    async def is_secret(self, game: Game, member: int) -> bool:
        """It also notes that the member now knows the game."""
        return await self.run(pool.note_asked_about, game, member)

    @asynccontextmanager
    async def unless_secret(self, game: Game, member: int) -> AsyncIterator[None]:
        """Goes around the scoring for any reply that shows a game's ratings, real or guessed."""
        await self._refuse_if_secret(game, member)
        yield
        # A round on this game may have begun meanwhile.
        await self._refuse_if_secret(game, member)

    async def _refuse_if_secret(self, game: Game, member: int) -> None:
        if await self.is_secret(game, member):
            raise InputError(
                "That game is in a round right now, or queued for one. Ask again after the reveal."
            )

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        loops: list[asyncio.Task[None]] = []
        try:
            await asyncio.gather(self.readers.warm_up(reading.warm_up), self.jobs.workers.warm_up())
            async with serve_shows(self.settings, self.director):
                refresher = ReportRefresher(self.database, self.jobs)
                parts = (
                    *(self.dispatcher, self.outbox, self.stocker, refresher, self.director),
                    self.housekeeping,
                )
                loops = [asyncio.create_task(part.run()) for part in parts]
                if self.settings.guesselo_fill_pool:
                    site, wake = self.finder.sites.chesscom, self.stocker.wake
                    chesscom = ChesscomStocker(self.database, site, wake, self.clock)
                    loops.append(asyncio.create_task(chesscom.run()))
                yield
        finally:
            for loop in loops:
                loop.cancel()
            await asyncio.gather(*loops, return_exceptions=True)
            self.finder.close()
            self.pictures.close()
            self.readers.close()
            await self.jobs.close()
