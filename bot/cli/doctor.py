"""Checks each part of an installation, and says what to do about those that fail."""

import asyncio
import shutil
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial

import aiohttp
import discord
import redis

from bot.cli.live_checks import LiveChecks
from bot.core.settings import Settings
from bot.core.sites import site_clients
from bot.core.storage.database import Database, awaits_upgrade
from bot.core.storage.faults import check_sound
from bot.discord.running import BAD_TOKEN, NO_TOKEN, point_at_configured_discord
from games.errors import InputError, ServiceError
from games.game import Game
from workers.broker import celery_app
from workers.celery_roll import REDIS_ERRORS, call_roll
from workers.engine import Engines, find_stockfish
from workers.redis_deadline import with_deadline
from workers.scoring import Scorer
from workers.uci import Query

_LEAST_FREE_BYTES = 50 * 2**20


def examine(settings: Settings, *, live: bool = False) -> list[str]:
    """Prints a line for each check, and returns the names of those that failed."""
    checks: dict[str, Callable[[], str]] = {
        name: partial(check, settings) for name, check in CHECKS.items()
    }
    if live:
        checks |= LiveChecks(*site_clients(settings)).by_name()
    failed = []
    for name, check in checks.items():
        try:
            print(f"ok    {name}: {check()}", flush=True)
        except (InputError, ServiceError) as error:
            print(f"FAIL  {name}: {error}", flush=True)
            failed.append(name)
    return failed


def _token(settings: Settings) -> str:
    async def log_in(token: str) -> str:
        async with (
            asyncio.timeout(settings.guesselo_timeout),
            discord.Client(intents=discord.Intents.none()) as client,
        ):
            await client.login(token)
            flags = client.application_flags
            if flags.gateway_message_content or flags.gateway_message_content_limited:
                return f"it is {client.user}'s."
            return f"it is {client.user}'s. For !commands, turn on the Message Content intent."

    if settings.discord_token is None:
        raise InputError(NO_TOKEN)
    point_at_configured_discord(settings)
    try:
        return asyncio.run(log_in(settings.discord_token.get_secret_value()))
    except discord.LoginFailure:
        raise InputError(BAD_TOKEN) from None
    except (aiohttp.ClientError, OSError, discord.HTTPException):
        raise ServiceError(
            "Discord is not answering. Check the network and DISCORD_API_URL."
        ) from None


def _redis(settings: Settings) -> str:
    if settings.redis_url is None:
        return "not used, as REDIS_URL is not set."
    wait = min(settings.guesselo_timeout, 3)
    try:
        with redis.Redis.from_url(
            settings.redis_url, socket_timeout=wait, socket_connect_timeout=wait
        ) as store:
            with_deadline(store.connection_pool)
            store.set("guesselo:doctor", 1, ex=1)  # A full Redis still answers a ping.
    except redis.AuthenticationError:
        raise InputError(
            "it refused the password. Give the right one in REDIS_URL: redis://:PASSWORD@HOST:PORT."
        ) from None
    except redis.OutOfMemoryError:
        raise ServiceError("it is full. Raise its maxmemory, or free some.") from None
    except redis.ResponseError as error:
        raise ServiceError(f"it refuses to store a job ({error}).") from None
    except (redis.RedisError, OSError):
        raise ServiceError("it is not answering. Start it, or correct REDIS_URL.") from None
    return "it answers."


def _workers(settings: Settings) -> str:
    if settings.redis_url is None:
        return f"the embedded pool, on {settings.guesselo_cores} cores."
    try:
        roll = call_roll(celery_app(settings.redis_url, socket_timeout=3), seconds=2)
    except REDIS_ERRORS:
        raise ServiceError("none can be reached until Redis works.") from None
    if not roll.slots:
        raise ServiceError("none is running. Start `guesselo worker` with the same REDIS_URL.")
    if roll.lacks_engine:
        return f"{roll.slots} jobs can run at once, but a worker has no Stockfish."
    if len(roll.fingerprints) > 1:
        return f"{roll.slots} jobs can run at once, but not all on the same model and engine."
    return f"{roll.slots} jobs can run at once."


def _engine(settings: Settings) -> str:
    path = find_stockfish(settings.stockfish_path)
    if path is None:
        raise ServiceError(
            "Stockfish was not found, so games without evals get no accuracy. "
            "Install it (apt install stockfish, brew install stockfish) or set STOCKFISH_PATH."
        )
    with closing(Engines(path, 1)) as engines:
        if not engines.search(Game(()), [[Query((), 1000)]], time.perf_counter() + 30).verdicts:
            raise ServiceError(f"{path} does not answer as a UCI engine. Correct STOCKFISH_PATH.")
    return f"{engines.name} at {path}."


def _model(settings: Settings) -> str:
    with closing(Scorer(settings.scorer(engines=1))) as scorer:
        scorer.warm_up()
    return f"the {scorer.model.design} design, trained on {scorer.model.about['games']:,} games."


def _database(settings: Settings) -> str:
    check_sound(settings.database)
    is_older = awaits_upgrade(settings.database)
    if not is_older:
        with closing(Database(settings.database)) as database:
            database.run_now(lambda _: None)  # Fails if it is locked or read-only.
    if shutil.disk_usage(settings.database.parent).free < _LEAST_FREE_BYTES:
        raise ServiceError(
            f"the disk that holds {settings.database} is nearly full. Free some space."
        )
    return f"{settings.database} is sound." + " The bot upgrades it as it starts." * is_older


CHECKS: dict[str, Callable[[Settings], str]] = {
    "token": _token,
    "Redis": _redis,
    "workers": _workers,
    "engine": _engine,
    "model": _model,
    "database": _database,
}
