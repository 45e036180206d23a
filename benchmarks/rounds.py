"""Rounds and shows under load."""

import asyncio
import json
import random
import re
import time
from contextlib import closing
from functools import partial

import aiohttp

from benchmarks.measuring import median_ms, stand_ins
from bot.core.storage.database import Database
from bot.features import load_features
from bot.features.rounds.rules.guesses import Guess
from bot.features.rounds.service import rounds
from bot.features.seasons.service import boards
from games.pgn.writing import write_pgn
from tests.support import table
from tests.support.gateway import nth_member
from tests.support.pool import stock
from tests.support.processes import GUESSELO, Processes, free_port, until
from tests.support.samples import rated_game
from tests.support.twitch import FakeTwitch
from workers.config import ScorerConfig
from workers.drawing.replay import draw_replay
from workers.scoring import Scorer


def _stocked(processes: Processes, games: int) -> Database:
    database = Database(processes.folder / "data" / "guesselo.sqlite3", load_features())
    stock(database, Scorer(ScorerConfig()), *(rated_game(seed, 30) for seed in range(games)))
    return database


async def _at_pace(began: float, index: int, per_second: float) -> None:
    await asyncio.sleep(max(0, began + index / per_second - time.monotonic()))


async def replay(_: Processes) -> str:
    game = rated_game(plies=80)
    began = time.perf_counter()
    size = len(draw_replay(game))
    first = 1000 * (time.perf_counter() - began)
    warm = median_ms(partial(draw_replay, game), 5)
    return f"80 plies in {warm:.0f} ms (the first in {first:.0f} ms), {size / 2**20:.2f} MB"


async def leaderboard(processes: Processes) -> str:
    chance, now = random.Random(0), time.time()
    with closing(_stocked(processes, 200)) as database:
        for _ in range(200):
            round_ = table.start(database.run_now, 1, now)
            members = chance.sample(range(1, 20_001), 5000)
            made = [
                (now, Guess("discord", each, "a", chance.randint(800, 2400))) for each in members
            ]
            database.run_now(rounds.guess_from_outside, round_.id, made)
            table.finish(database.run_now, round_)
        ms = median_ms(lambda: database.run_now(boards.leaderboard, 1, "all", 7, now))
    return f"{ms:.0f} ms over a million guesses by 20,000 members"


async def guesses(processes: Processes, members: int = 1000) -> str:
    with closing(_stocked(processes, 1)) as database:
        async with stand_ins(processes) as (discord, _):
            await processes.bot(discord)
            await discord.say("!round")
            await until(discord.posted)
            began, sent = time.monotonic(), {}
            for index in range(members):
                await _at_pace(began, index, members / 9.5)
                now = time.monotonic()
                sent[await discord.click("guess:1", nth_member(1000 + index))] = now
                sent[await discord.submit("guessed:1", "1500", nth_member(1000 + index))] = now
            await until(lambda: len(discord.callbacks) == len(sent))
        slowest = max(discord.callbacks[each]["at"] - at for each, at in sent.items())
        stored = database.run_now(rounds.view, 1).guesses
    return (
        f"{stored} of {members} stored within {max(sent.values()) - began:.1f} s, "
        f"slowest acknowledgement {1000 * slowest:.0f} ms"
    )


async def chat(processes: Processes, viewers: int = 5000) -> str:
    (processes.folder / "show.pgn").write_text(write_pgn(rated_game()))
    twitch = await FakeTwitch().start()
    command = ("show", "show.pgn", "--twitch", "streamer", "--port", str(free_port()))
    show = await processes.start(GUESSELO, *command, TWITCH_URL=twitch.url).says("/host/")
    await until(lambda: twitch.joins)
    sent: list[float] = []

    async def type_guesses() -> None:
        began = time.monotonic()
        for viewer in range(viewers):
            await _at_pace(began, viewer, viewers / 9.5)
            sent.append(time.monotonic())
            await twitch.chat((viewer, f"viewer{viewer}", 800 + viewer % 1500))

    overlay, counted, lag = re.findall(r"http://\S+/overlay/\S+", show.output)[0], 0, 0.0
    async with (
        asyncio.timeout(60),
        aiohttp.ClientSession() as http,
        http.get(f"{overlay}/events") as events,
    ):
        typing = asyncio.create_task(type_guesses())
        while counted < viewers:
            line = await events.content.readline()
            if (
                line.startswith(b"data: ")
                and (now := json.loads(line[6:])["counts"]["twitch"]) > counted
            ):
                counted, lag = now, max(lag, time.monotonic() - sent[counted])
        await typing
    await twitch.close()
    return (
        f"{counted} of {viewers} counted within {sent[-1] - sent[0]:.1f} s, "
        f"overlay at most {1000 * lag:.0f} ms behind"
    )
