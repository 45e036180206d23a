"""The real bot and a real worker, from a command on the gateway to the posted answer."""

import asyncio
import re
import statistics
import time
from collections.abc import Callable
from dataclasses import replace

import aiohttp
import zstandard

from benchmarks.measuring import resident_mb, stand_ins
from benchmarks.pipeline import bare_stages, whole_job
from games.game import Player
from games.pgn.writing import write_pgn
from tests.support.gateway import MEMBER, FakeDiscord, nth_member
from tests.support.processes import Processes, free_port, until
from tests.support.samples import rated_game


def _commands(count: int, plies: int = 80) -> list[str]:
    """Each names another player, so that none is answered from the cache."""
    text = write_pgn(replace(rated_game(plies=plies), white=Player("NAME", 1500)))
    return [f"!guess {text.replace('NAME', f'player{index}')}" for index in range(count)]


async def _card(discord: FakeDiscord, command: str, member: int = MEMBER) -> float:
    began = time.monotonic()
    asked = await discord.say(command, member)
    (card,) = await until(lambda: [each for each in discord.answers_to(asked) if each["files"]])
    del discord.messages[card["id"]]
    return 1000 * float(card["at"] - began)


async def latency(processes: Processes) -> str:
    medians: list[float] = []
    async with stand_ins(processes) as (discord, _):
        commands = _commands(60)
        for part in (commands[:30], commands[30:]):
            if medians:
                await processes.redis()
                await processes.worker()
            bot = await processes.bot(discord)
            medians.append(statistics.median([await _card(discord, each) for each in part]))
            bot.kill()
    bare, whole = sum(bare_stages().values()), whole_job()
    return (
        f"embedded {medians[0]:.0f} ms, Celery {medians[1]:.0f} ms, "
        f"{medians[1] / bare:.2f} times the bare stages' {bare:.0f} ms "
        f"and {medians[1] / whole:.2f} times the whole job's {whole:.0f} ms"
    )


async def flood(processes: Processes) -> str:
    port = free_port()
    async with stand_ins(processes) as (discord, sites), aiohttp.ClientSession() as http:
        await processes.bot(discord, GUESSELO_HEALTH_PORT=str(port))
        links = [sites.add(rated_game(seed, 60, evals=seed % 5 > 0)) for seed in range(100)]
        kinds = zip(links, _commands(100), strict=True)
        commands = [
            each
            for link, pasted in kinds
            for each in (f"!guess {link}", pasted, "!guess 1. e4 e9", "!help", "!leaderboard")
        ]
        began = time.monotonic()
        for index, command in enumerate(commands):
            await discord.say(command, member=nth_member(1000 + index % 199))

        def answers() -> int:
            # Word of progress ends in dots, which a card has only in a move of Black.
            return sum(not each["content"].endswith("…") for each in discord.posted())

        await until(lambda: answers() >= len(commands), 300)
        seconds = time.monotonic() - began
        metrics = await (await http.get(f"http://127.0.0.1:{port}/metrics")).text()
    stall = float(re.findall(r"\nguesselo_loop_lag_seconds_max (\S+)", metrics)[0])
    return (
        f"{answers()} answers to {len(commands)} commands in {seconds:.1f} s "
        f"({len(discord.posted('Guessed'))} cards, "
        f"{len(discord.posted('the limit'))} past a limit, "
        f"{len(discord.posted('went wrong'))} errors), longest stall {1000 * stall:.0f} ms"
    )


async def memory(processes: Processes, jobs: int = 5000) -> str:
    async with stand_ins(processes) as (discord, _):
        await processes.redis()
        worker, bot = await processes.worker(2), await processes.bot(discord)
        commands, readings = _commands(jobs, 40), []

        async def ask_for(member: int, own: list[str]) -> None:
            for command in own:
                await _card(discord, command, member)

        for start, stop in ((0, jobs // 10), (jobs // 10, jobs // 2), (jobs // 2, jobs)):
            await asyncio.gather(
                *(ask_for(nth_member(1 + n), commands[start + n : stop : 4]) for n in range(4))
            )
            largest = max(resident_mb(each.pid) for each in (worker.popen, *worker.children))
            readings.append(
                f"after {stop}: bot {resident_mb(bot.popen.pid)} MB, worker {largest} MB"
            )
    return "; ".join(readings)


async def packed_files(processes: Processes) -> str:
    """Each member sends three tiny files at once, which unpack to 8 MB each."""
    text = b"1. e4 e5 " * (8 * 2**20 // 9)
    files, peaks = [("a.pgn.zst", zstandard.compress(text))] * 3, []
    async with stand_ins(processes) as (discord, _):
        pid = (await processes.bot(discord)).popen.pid
        idle = resident_mb(pid)
        for members in (10, 30):
            asked = [
                await discord.say("!guess", nth_member(each + 1), files=files)
                for each in range(members)
            ]
            peaks.append(0)
            while not all(map(_has_answer(discord), asked)):
                peaks[-1] = max(peaks[-1], resident_mb(pid))
                await asyncio.sleep(0.05)
    stored = sum(each.stat().st_size for each in (processes.folder / "data").iterdir())
    return (
        f"the bot used {idle} MB idle, {peaks[0]} MB with 10 members and {peaks[1]} MB with 30; "
        f"the data folder holds {stored / 2**20:.1f} MB"
    )


def _has_answer(discord: FakeDiscord) -> Callable[[int], bool]:
    return lambda asked: any(each["content"][-1] != "…" for each in discord.answers_to(asked))
