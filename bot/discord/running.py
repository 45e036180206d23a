"""The bot's process: logging in, health, and a shutdown that drains."""

import asyncio
import gc
import json
import logging
import signal
import sys
import time
from contextlib import suppress

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket
from prometheus_client import Gauge, Histogram

from bot.core.app import App
from bot.core.feature import Features
from bot.core.health import serve_health
from bot.core.posts import Post
from bot.core.settings import Settings
from bot.core.storage.database import Database, open_to_serve
from bot.discord.client import GuesseloBot
from bot.discord.delivery import deliver
from games.errors import InputError, ServiceError
from games.http import TIMEOUTS_A_REQUEST

log = logging.getLogger(__name__)
_DRAIN_SECONDS = 25
# At a stop, how long a site may take to answer, and Discord to take our leave.
_LAST_WORD_SECONDS = 3
_STARTS_AN_HOUR, _CRASH_LOOP_PAUSE = 20, 240
_STUCK_SECONDS = 5
_TOO_FEW_SHARDS = 4011
_LAG = Gauge("guesselo_loop_lag_seconds_max", "The longest stall of the event loop since start-up.")
_DELAYS = Histogram(
    "guesselo_loop_delay_seconds",
    "How late the event loop wakes, sampled 20 times a second.",
    buckets=(0.01, 0.025, 0.05, 0.075, 0.1, 0.25, 1, 5),
)
_QUEUED = Gauge("guesselo_jobs_queued", "Jobs waiting for a worker.")
NO_TOKEN = "DISCORD_TOKEN is not set. Copy it from the Bot page of your Discord application."
BAD_TOKEN = "Discord rejected DISCORD_TOKEN. Reset it on the Bot page of your Discord application."


def point_at_configured_discord(settings: Settings) -> None:
    # discord.py takes no time-out of its own, and aiohttp's is five minutes.
    deadline = TIMEOUTS_A_REQUEST * settings.guesselo_timeout
    aiohttp.client.DEFAULT_TIMEOUT = aiohttp.ClientTimeout(total=deadline)  # type: ignore[misc]
    if settings.discord_api_url:
        discord.http.Route.BASE = settings.discord_api_url
    if settings.discord_gateway_url:
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(settings.discord_gateway_url)


async def run_bot(settings: Settings, features: Features) -> None:
    if settings.discord_token is None:
        raise InputError(NO_TOKEN)
    point_at_configured_discord(settings)
    # After every socket call the event loop waits this long for a scoring thread to yield.
    sys.setswitchinterval(0.001)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    logging.getLogger("discord.shard").addFilter(_without_traceback)
    with open_to_serve(settings.database, features) as database:
        await _Process(settings, database, settings.discord_token.get_secret_value()).run()


def _without_traceback(record: logging.LogRecord) -> bool:
    """A lost connection is no bug."""
    record.exc_info = None
    return True


class _Process:
    def __init__(self, settings: Settings, database: Database, token: str) -> None:
        self._app = App(settings, database, self._deliver)
        self._token = token
        self._bot = GuesseloBot(self._app, read_messages=True)
        self._stopping = asyncio.Event()
        self._last_beat = time.monotonic()

    async def run(self) -> None:
        for each in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(each, self._stopping.set)
        if port := self._app.settings.guesselo_health_port:
            serve_health(port, self._health)
        async with self._app.running():
            online = asyncio.create_task(self._stay_online())
            tasks = [online, asyncio.create_task(self._watch_until_stopped())]
            try:
                await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
                if online.done():
                    online.result()
                await self._drain()
            finally:
                # What is still unanswered stays stored, and the next start answers it.
                for task in (*self._bot.busy, *tasks):
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)
                await asyncio.wait(
                    [asyncio.create_task(self._bot.close())], timeout=_LAST_WORD_SECONDS
                )

    async def _stay_online(self) -> None:
        await self._pause_if_crash_looping()
        try:
            await self._bot.login(self._token)
            self._print_invite()
            await self._connect()
        except discord.LoginFailure:
            raise InputError(BAD_TOKEN) from None
        except discord.ConnectionClosed as error:
            if error.code == 4004:
                raise InputError(BAD_TOKEN) from None
            raise ServiceError(f"Discord closed the connection with code {error.code}.") from None
        except (aiohttp.ClientError, OSError, discord.HTTPException) as error:
            raise ServiceError(f"Discord is not answering ({type(error).__name__}).") from None

    async def _connect(self) -> None:
        """A client cannot change its intents or its shards, so for that a new one takes over."""
        read_messages = True
        while True:
            try:
                await self._bot.connect()
                return
            except discord.PrivilegedIntentsRequired:
                if not read_messages:
                    raise
                read_messages = False
                log.warning(
                    "The Message Content intent is off in the Developer Portal, so !commands are "
                    "off in servers. Slash commands, mentions and direct messages work."
                )
            except discord.ConnectionClosed as error:
                if error.code != _TOO_FEW_SHARDS or not self._bot.is_ready():
                    raise
                log.warning("The bot has outgrown its shards, and logs in again with more.")
            for task in self._bot.busy:  # The new client answers what is still stored.
                task.cancel()
            await self._bot.close()
            self._bot = GuesseloBot(self._app, read_messages=read_messages)
            await self._bot.login(self._token)

    def _print_invite(self) -> None:
        print(f"Invite the bot to a server: {self._bot.invite_link}", flush=True)

    async def _pause_if_crash_looping(self) -> None:
        """Discord resets the token of a bot that logs in 1,000 times in a day."""
        now = time.time()
        starts = [
            at for at in json.loads(await self._app.cache.get("starts") or "[]") if now - at < 3600
        ]
        await self._app.cache.put("starts", json.dumps([*starts, now]), 3600)
        if len(starts) >= _STARTS_AN_HOUR:
            log.warning("Started %d times within an hour; waiting before logging in.", len(starts))
            await asyncio.sleep(_CRASH_LOOP_PAUSE)

    async def _deliver(self, post: Post, is_retry: bool) -> None:
        while not self._bot.is_ready():  # noqa: ASYNC110 - the client may be replaced meanwhile.
            await asyncio.sleep(0.1)
        await deliver(self._bot, post, is_retry)

    async def _drain(self) -> None:
        log.info("Stopping: finishing the work in hand.")
        asyncio.get_running_loop().call_later(_LAST_WORD_SECONDS, self._app.finder.close)
        with suppress(TimeoutError):
            async with asyncio.timeout(_DRAIN_SECONDS):
                while self._bot.busy:
                    await asyncio.wait(self._bot.busy)
                if self._bot.is_ready():
                    await self._app.outbox.drain()

    async def _watch_until_stopped(self) -> None:
        longest, is_frozen = 0.0, False
        while not self._stopping.is_set():
            if not is_frozen and self._bot.is_ready():
                # Collecting all that start-up made would stall the loop for over 100 ms each time.
                gc.freeze()
                is_frozen = True
            self._last_beat = time.monotonic()
            await asyncio.sleep(0.05)
            delay = time.monotonic() - self._last_beat - 0.05
            _DELAYS.observe(delay)
            longest = max(longest, delay)
            _LAG.set(longest)
            _QUEUED.set(len(self._app.jobs.queue))

    def _health(self) -> dict[str, bool]:
        is_turning = time.monotonic() - self._last_beat < _STUCK_SECONDS
        return {"event_loop": is_turning, "discord": self._bot.is_online}
