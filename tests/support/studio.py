"""A show's real server, loops and database in the test's own process, with a clock that skips."""

import asyncio
import json
import time
from contextlib import AsyncExitStack

import aiohttp

from bot.core.app import App
from bot.features.pool.service import pool
from bot.features.pool.store import pool as stored_pool
from bot.features.shows.pages.director import Director
from bot.features.shows.pages.server import links, serve_shows
from bot.features.shows.service import local_shows, shows
from bot.features.shows.service.local_shows import GUILD
from tests.support.processes import free_port
from workers.jobs import ScoreJob


class Remote:
    """Works a show through its routes, as its pages do."""

    def __init__(self, overlay, host):
        self.overlay, self.host = overlay, host

    async def scene(self, condition=bool, url=None):
        """The first that meets the condition; by default the host's."""
        async with (
            asyncio.timeout(120),
            aiohttp.ClientSession() as http,
            http.get(f"{url or self.host}/events") as events,
        ):
            async for line in events.content:
                if line.startswith(b"data: ") and condition(scene := json.loads(line[6:])):
                    return scene
        raise AssertionError(f"the stream ended, with status {events.status}")

    async def act(self, action, value=0):
        """The refusal, if there is one."""
        body = {"round": (await self.scene())["round"], "value": value}
        async with aiohttp.ClientSession() as http:
            return await (await http.post(f"{self.host}/{action}", json=body)).text()

    async def reveal(self, guess):
        for action in ("guess", "lock"):
            assert not await self.act(action, guess)
        await self.wait_out_the_delay()
        assert not await self.act("reveal")
        return await self.scene()

    async def wait_out_the_delay(self):
        await self.scene(lambda scene: scene["state"] == "locked")


class Studio(Remote):
    # So long that only `skip` gets past it, however slowly a test runs.
    DELAY = 120

    def __init__(self, settings, database, scorer, twitch):
        changes = {"guesselo_show_port": free_port(), "twitch_url": twitch.url}
        self.settings, self.skipped = settings.model_copy(update=changes), 0
        self.app = App(self.settings, database, None, lambda: time.time() + self.skipped)
        self._scorer, self._server = scorer, AsyncExitStack()
        self._loops = [
            asyncio.create_task(part.run())
            for part in (self.app.part(Director), self.app.dispatcher)
        ]

    async def start(self, *games, channel="streamer", engine=False):
        first, *others = (
            self._scorer.score(ScoreJob(game=game, engine=engine, card=False)) for game in games
        )

        def begin(db):
            local_shows.start(db, games, first, self.app.clock())
            for entry, report in zip(stored_pool.queue(db, GUILD), others, strict=True):
                pool.accept_report(db, entry.id, report)

        await self.app.run(begin)
        await self.tune_to(channel)

    async def tune_to(self, channel):
        show = await self.app.run(shows.set_twitch, GUILD, channel, self.DELAY)
        self.overlay, self.host = links(self.settings, show)

    def skip(self, seconds=DELAY):
        self.skipped += seconds
        self.app.transactions.announce_change()

    async def wait_out_the_delay(self):
        self.skip()
        await super().wait_out_the_delay()

    async def serve(self):
        await self._server.enter_async_context(
            serve_shows(self.settings, self.app.part(Director), self.app.jobs.workers)
        )

    async def stop_serving(self):
        await self._server.aclose()

    async def close(self):
        await self.stop_serving()
        for loop in self._loops:
            loop.cancel()
        await asyncio.wait(self._loops)
        self.app.finder.close()


def is_joined(scene):
    return scene["twitchConnected"]


def has_guesses(count):
    return lambda scene: scene["counts"]["twitch"] == count


def has_heard(text):
    return lambda scene: (scene["chat"]["last"] or {}).get("text") == text
