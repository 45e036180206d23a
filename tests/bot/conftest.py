import asyncio
import time
from dataclasses import replace
from functools import cache
from unittest.mock import AsyncMock

import discord
import pytest
import simcord
from discord.gateway import DiscordWebSocket
from simcord.backend.errors import BackendError
from simcord.http import router

from bot.core import dispatcher, outbox
from bot.core.app import App
from bot.core.back_off import BackOff
from bot.core.settings import Settings
from bot.discord import outages, replies
from bot.discord.client import GuesseloBot
from bot.discord.delivery import deliver
from bot.discord.running import point_at_configured_discord
from bot.features.submissions import service as submissions
from models.rating.model import RatingModel
from tests.support.discord_limits import faults_in
from tests.support.loopback_bot import Bot
from tests.support.pool import stock
from tests.support.processes import until
from tests.support.studio import Studio
from tests.support.table import GUILD, NOW
from workers.jobs import ScoreJob

# The engine's verdicts are tested in tests/models and tests/workers. Here it may be hasty, and
# with one core no card has a full review made behind it.
_THRIFTY = {"guesselo_engine_nodes": 300, "guesselo_cores": 1}


@pytest.fixture
def settings(settings):
    """A test that needs other values puts them in the environment first."""
    return Settings(**_THRIFTY | settings.model_dump(exclude_unset=True))


@pytest.fixture
def processes(processes):
    processes.env |= {name.upper(): str(value) for name, value in _THRIFTY.items()}
    return processes


@pytest.fixture
def bot(settings, gateway, monkeypatch):
    # These are global, so they are put back afterwards.
    monkeypatch.setattr(discord.http.Route, "BASE", discord.http.Route.BASE)
    monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", DiscordWebSocket.DEFAULT_GATEWAY)
    monkeypatch.setattr(outbox, "_RETRY_SECONDS", 0.05)
    monkeypatch.setattr(outbox, "_BACK_OFF", BackOff(0.05, 1))
    monkeypatch.setattr(dispatcher, "_RETRY_SECONDS", 0.01)
    monkeypatch.setattr(dispatcher, "_BACK_OFF", BackOff(0.02, 1))
    for module in (outages, replies):
        monkeypatch.setattr(module, "_BACK_OFF", BackOff(0.05, 1))
    urls = {name.lower(): value for name, value in gateway.env.items() if name.endswith("URL")}
    point_at_configured_discord(settings.model_copy(update=urls))
    return Bot(settings)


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


@pytest.fixture(scope="session")
def idle_readers():
    idle = []
    yield idle
    for reader in idle:
        reader.close()


@pytest.fixture
async def club(settings, database, scorer, monkeypatch, discords_limits, idle_readers):
    # Loading the model and starting an engine and a reader would cost each test most of a second.
    # The model is loaded once, the reader is handed on, and an engine starts when it is needed.
    monkeypatch.setattr("workers.scoring.RatingModel", _loaded_model)
    club = Club(settings, database)
    club.app.readers.warm_up = club.app.jobs.workers.warm_up = AsyncMock()
    club.app.readers._idle = idle_readers
    env = simcord.Env(club.bot, settle_timeout=60)
    async with club.app.running():
        await env.start()
        club.move_in(env)
        await env.settle()
        yield club
        await env.shutdown()
        club.app.readers._idle = []


@pytest.fixture
def run(database, scorer):
    """Runs a use case on a database with eight games in its pool."""
    stock(database, scorer, count=8)
    return database.run_now


@pytest.fixture
def submit(database, scorer):
    def submit(member, game, guild=GUILD, from_site=True):
        game = replace(game, ended_at=NOW if from_site else None)
        report = scorer.score(ScoreJob(game=game, engine=False))
        return database.run_now(submissions.submit, guild, member, game, report, NOW)

    return submit


@pytest.fixture
async def studio(settings, database, scorer, twitch):
    studio = Studio(settings, database, scorer, twitch)
    await studio.serve()
    yield studio
    await studio.close()
