"""The real bot and its real loops, in simcord's Discord."""

import asyncio
import time
from functools import cache
from unittest.mock import AsyncMock

import discord
import pytest
import simcord
from simcord.backend.errors import BackendError
from simcord.http import router

from bot.app import App
from bot.discord.announcing import deliver
from bot.discord.client import GuesseloBot
from models.rating.model import RatingModel
from tests.support.discord_limits import faults_in
from tests.support.processes import until

_loaded_model = cache(RatingModel)


class Club:
    """A server with a channel, a manager and two members."""

    def __init__(self, settings, database):
        self.skipped = 0
        self.app = App(settings, database, lambda *post: deliver(self.bot, *post), self.now)
        self.bot = GuesseloBot(self.app, read_messages=True)

    def move_in(self, env):
        self.env, self.guild = env, env.create_guild()
        self.channel = self.guild.create_text_channel("chess")
        managers = self.guild.create_role(
            "Admins", permissions=discord.Permissions(manage_guild=True)
        )
        self.manager = self.guild.add_member(env.create_user("Mia"), roles=[managers])
        self.ann, self.bob = (
            self.guild.add_member(env.create_user(name)) for name in ("Ann", "Bob")
        )

    def now(self):
        return time.time() + self.skipped

    def skip(self, seconds):
        self.skipped += seconds
        self.app.transactions.announce_change()

    async def scalar(self, query):
        return await self.app.database.run(lambda db: db.execute(query).fetchone()[0])

    async def skip_to_daily(self):
        self.skip(await self.scalar("SELECT max(next_daily) FROM guilds") - self.now() + 1)

    async def settled(self):
        """Until each post that is due has been sent and noted."""
        while await self.scalar(f"SELECT count(*) FROM outbox WHERE due <= {self.now()}"):  # noqa: ASYNC110
            await asyncio.sleep(0.02)

    def said(self, text=""):
        return [each for each in self.channel.history() if each.author.bot and text in each.content]

    async def hears(self, text, nth=1):
        await until(lambda: len(self.said(text)) >= nth, 30)
        await self.settled()
        return self.said(text)[nth - 1]

    async def ask(self, member, content, **options):
        """The bot's one reply."""
        before = len(self.said())
        await member.send(self.channel, content, **options)
        (reply,) = self.said()[before:]
        return reply

    async def start_round(self, options="", member=None):
        nth = len(self.said("mean rating?")) + 1
        await (member or self.ann).send(self.channel, f"!round {options}")
        return await self.hears("mean rating?", nth)

    async def guess(self, member, message, value):
        opened = await member.click(message, label="Guess")
        return (
            await member.submit_modal(opened, {"rating": str(value)}) if opened.modal else opened
        ).response


@pytest.fixture
def discords_limits(monkeypatch):
    """simcord refuses what Discord would. The bot may hide that, so the test fails for it."""
    dispatch, malformed = router.dispatch, []

    def checked(backend, method, path, *, json=None, files=None, **more):
        sizes = [each.fp.getbuffer().nbytes for each in files or ()]
        if faults := faults_in(method, path, json, sizes):
            malformed.extend(faults)
            raise BackendError(400, 50035, "Invalid Form Body")
        return dispatch(backend, method, path, json=json, files=files, **more)

    monkeypatch.setattr(router, "dispatch", checked)
    yield
    assert not malformed, "\n".join(malformed)


@pytest.fixture
async def club(settings, database, scorer, monkeypatch, discords_limits):
    # Loading the model and starting an engine and a reader would cost each test most of a second.
    # The model is loaded once, and the others start when a test first needs them.
    monkeypatch.setattr("workers.scoring.RatingModel", _loaded_model)
    club = Club(settings, database)
    club.app.readers.warm_up = club.app.jobs.workers.warm_up = AsyncMock()
    env = simcord.Env(club.bot, settle_timeout=60)
    async with club.app.running():
        await env.start()
        club.move_in(env)
        await env.settle()
        yield club
        await env.shutdown()
