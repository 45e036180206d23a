"""Every server's daily game falls due at once, while live rounds and duels are being played."""

import asyncio
import bisect
import os
import random
import re
import sqlite3
import statistics
import time
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime

import aiohttp
import psutil

from benchmarks import duels
from benchmarks.measuring import resident_mb, stand_ins
from bot.core.storage.database import Connection, Database
from bot.features import load_features
from bot.features.rounds.service import daily, rounds
from bot.features.servers import service as servers_service
from tests.support.gateway import FakeDiscord, channel_of, nth_guild, nth_member
from tests.support.pool import stock
from tests.support.processes import Processes, free_port
from tests.support.samples import rated_game
from workers.config import ScorerConfig
from workers.scoring import Scorer

_DAY = 86400
_GUESSES_A_SECOND = 10
_YESTERDAYS_GUESSERS = 3
_PATIENCE = 1800


async def daily_rush(processes: Processes) -> str:
    """SERVERS=200 in the environment makes a shorter run, and DUELS=0 one without duels."""
    count = int(os.environ.get("SERVERS", 2000))
    servers, port = [nth_guild(each) for each in range(count)], free_port()
    playing = servers[::40]
    dueling = servers[1::10][: int(os.environ.get("DUELS", count))]
    path = processes.folder / "data" / "guesselo.sqlite3"
    # A `Database` takes the write lock even to read, so watching through it would hold the bot up.
    with (
        closing(Database(path, load_features())) as database,
        closing(sqlite3.connect(path, factory=Connection)) as reader,
    ):
        seeds = range(len(playing) + len(dueling) + 4)
        games = (rated_game(seed, 80, rating=1000 + 20 * (seed % 60)) for seed in seeds)
        stock(database, Scorer(ScorerConfig()), *games)
        async with stand_ins(processes) as (discord, _), aiohttp.ClientSession() as http:
            discord.guilds, discord.keeps_files = servers, False
            database.run_now(_play_yesterdays_game, discord)
            await processes.redis()
            await processes.worker(2)
            bot = psutil.Process(
                (await processes.bot(discord, GUESSELO_HEALTH_PORT=str(port))).popen.pid
            )
            challenges = await database.run(duels.challenge, dueling)
            deadlines = await _start_live_rounds(discord, reader, playing)

            async def stalls() -> Counter[float]:
                """How many turns of the event loop were late by no more than each limit."""
                text = await (await http.get(f"http://127.0.0.1:{port}/metrics")).text()
                rows = re.findall(r'loop_delay_seconds_bucket\{le="(.+)"\} (\S+)', text)
                return Counter({float(limit): int(float(turns)) for limit, turns in rows})

            requests = _note_requests(discord)
            stalls_before, cpu_before = await stalls(), sum(bot.cpu_times()[:2])
            began = time.time()
            await database.run(_move_daily_games_to, began)
            guessing = asyncio.create_task(_keep_guessing(discord, deadlines))
            fighting = asyncio.create_task(duels.play_duels(discord, reader, challenges))
            memory = 0
            while not (guessing.done() and fighting.done()) or _has_work(reader, time.time()):
                assert time.time() < began + _PATIENCE, "the bot did not finish"
                memory = max(memory, resident_mb(bot.pid))
                await asyncio.sleep(0.5)
            cpu, turns = sum(bot.cpu_times()[:2]) - cpu_before, await stalls() - stalls_before

    today = [each for each in discord.posted("Daily game of") if "Locks" in each["content"]]
    once = sum(times == 1 for times in Counter(each["channel"] for each in today).values())
    sent = guessing.result() | fighting.result()
    waits = [discord.callbacks[each]["at"] - at for each, at in sent.items()]
    late = [
        discord.posted(f"Round #{round_id}: the mean rating was")[0]["posted_at"] - deadline
        for round_id, (_, deadline) in deadlines.items()
    ]
    busiest = max(bisect.bisect(requests, at + 1) - index for index, at in enumerate(requests))
    stall = min(limit for limit in turns if turns[limit] == turns[float("inf")])
    return (
        f"{once} of {count} daily games posted once, the last after "
        f"{max(each['posted_at'] for each in today) - began:.0f} s; {len(requests)} requests, "
        f"at most {busiest} in a second; {len(waits)} presses and guesses acknowledged in "
        f"{1000 * statistics.quantiles(waits, n=100)[98]:.0f} ms at the 99th percentile; "
        f"{len(late)} live rounds revealed at most {max(late):.2f} s late; "
        f"{duels.summary(discord, len(dueling), began) if dueling else 'no duels'}; "
        f"no stall over {1000 * stall:.0f} ms; the bot used {memory} MB and {cpu:.0f} s of CPU"
    )


def _play_yesterdays_game(db: Connection, discord: FakeDiscord) -> None:
    """So that each server is owed a reveal and an edit as well as a new game."""
    then = time.time() - _DAY - 60
    daily_time = datetime.fromtimestamp(then - 1, UTC).time()
    for message, guild in enumerate(discord.guilds, 1):
        channel = channel_of(guild)
        servers_service.change_settings(
            db, guild, guild, then, daily_time=daily_time, daily_channel=channel
        )
        daily.start_due(db, guild, then)
        round_ = daily.open_game(db, guild)
        assert round_
        discord.messages[message] = {"id": message, "channel": channel, "content": ""}
        rounds.note_posted(db, round_.id, message, then, stale=False)
        for member in range(guild + 1, guild + 1 + _YESTERDAYS_GUESSERS):
            rounds.guess(db, round_.id, member, "Member", 1000 + member % 997, then)
    db.execute("DELETE FROM outbox")
    _move_daily_games_to(db, time.time() + 3600)


def _move_daily_games_to(db: Connection, moment: float) -> None:
    db.execute("UPDATE guilds SET next_daily = ? WHERE next_daily IS NOT NULL", (moment,))
    db.execute("UPDATE rounds SET deadline = ? WHERE day IS NOT NULL", (moment,))


def _has_work(db: Connection, now: float) -> bool:
    query = """SELECT 1 FROM outbox UNION ALL SELECT 1 FROM guilds WHERE next_daily <= ?
        UNION ALL SELECT 1 FROM rounds WHERE state = 'open' AND day IS NULL LIMIT 1"""
    return bool(db.execute(query, (now,)).fetchall())


async def _start_live_rounds(
    discord: FakeDiscord, reader: Connection, servers: list[int]
) -> dict[int, tuple[int, float]]:
    """Each round's server and deadline. They end two seconds apart, all through the rush."""
    for index, guild in enumerate(servers):
        await discord.say(f"!round {30 + 2 * index}s", guild=guild)
    query = "SELECT id, guild, deadline FROM rounds WHERE day IS NULL AND seen IS NOT NULL"
    while len(rows := reader.execute(query).fetchall()) < len(servers):  # noqa: ASYNC110
        await asyncio.sleep(0.5)
    return {round_id: (guild, deadline) for round_id, guild, deadline in rows}


def _note_requests(discord: FakeDiscord) -> list[float]:
    """Answers to interactions are outside Discord's global limit."""
    moments: list[float] = []

    def note(_method: str, path: str) -> None:
        if path.startswith("channels"):
            moments.append(time.time())

    discord.after = note
    return moments


async def _keep_guessing(
    discord: FakeDiscord, deadlines: dict[int, tuple[int, float]]
) -> dict[int, float]:
    """Until the last live round ends. Returns when each interaction was sent."""
    chance, sent = random.Random(0), {}
    while live := [key for key, (_, deadline) in deadlines.items() if deadline > time.time() + 1]:
        round_id, member, now = (
            chance.choice(live),
            nth_member(chance.randrange(9000)),
            time.monotonic(),
        )
        guild = deadlines[round_id][0]
        sent[await discord.click(f"guess:{round_id}", member, guild)] = now
        sent[await discord.submit(f"guessed:{round_id}", "1500", member, guild)] = now
        await asyncio.sleep(1 / _GUESSES_A_SECOND)
    return sent
