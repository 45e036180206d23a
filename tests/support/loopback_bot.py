"""The bot in the test's own process, logged in to the loopback Discord."""

import asyncio
import time
from contextlib import asynccontextmanager
from functools import partial

from bot.core.app import App
from bot.discord.client import GuesseloBot
from bot.discord.delivery import deliver
from tests.support.gateway import TOKEN
from tests.support.processes import until


class Bot:
    """Runs the client, the dispatcher and the outbox, on a clock that the test can move."""

    def __init__(self, settings):
        self._settings, self._ahead = settings, 0
        # One that is warm already, to score with in place of the bot's own.
        self.scorer = None

    def now(self):
        return time.time() + self._ahead

    def skip(self, seconds):
        self._ahead += seconds
        self.app.transactions.announce_change()

    @asynccontextmanager
    async def running(self, database, now=None):
        self._ahead = now - time.time() if now else 0
        app = self.app = App(
            self._settings, database, lambda *post: deliver(client, *post), self.now
        )
        if self.scorer:
            app.jobs.workers.run = partial(asyncio.to_thread, self.scorer.run)
        client = self.client = GuesseloBot(app, read_messages=True)
        client._connection.guild_ready_timeout = 0.2
        await client.login(TOKEN)
        tasks = [asyncio.create_task(client.connect())]
        try:
            await until(client.is_ready)
            tasks += [asyncio.create_task(each.run()) for each in (app.dispatcher, app.outbox)]
            yield
        finally:
            tasks += client.busy
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await client.close()
            app.readers.close()
            await app.jobs.close()

    async def column(self, query):
        return await self.app.run(lambda db: [row[0] for row in db.execute(query)])

    async def comes_to(self, query, expected):
        async with asyncio.timeout(120):
            while await self.column(query) != expected:  # noqa: ASYNC110
                await asyncio.sleep(0.05)

    async def owes_nothing(self):
        await self.comes_to("SELECT count(*) FROM outbox", [0])
