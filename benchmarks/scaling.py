"""How cost grows with workers, with input size, and with the size of a training set."""

import asyncio
import os
import resource
import subprocess
import time
from collections.abc import Callable
from functools import partial

import zstandard

from benchmarks.measuring import median_ms
from games.errors import InputError
from games.pgn import read_games
from games.pgn.writing import write_pgn
from tests.support.processes import GUESSELO, Processes
from tests.support.samples import rated_game
from workers.celery_client import CeleryWorkers
from workers.jobs import ScoreJob

_MEMORY_CAP = 2**30


async def workers(processes: Processes) -> str:
    await processes.redis()
    client, rates = CeleryWorkers(processes.env["REDIS_URL"]), []
    jobs = [ScoreJob(game=rated_game(seed, 40, evals=False)) for seed in range(16)]
    for _ in range(2):
        await processes.worker(GUESSELO_CORES="1")
        await asyncio.gather(*map(client.run, jobs[:3]))
        began = time.perf_counter()
        await asyncio.gather(*map(client.run, jobs))
        rates.append(len(jobs) / (time.perf_counter() - began))
    await client.close()
    return f"one {rates[0]:.2f} games a second, two {rates[1]:.2f}: {rates[1] / rates[0]:.2f} times"


def _read_all(text: str) -> None:
    try:
        for _ in read_games(text):
            pass
    except InputError:
        pass


def _reading_ms(text: str) -> float:
    return median_ms(partial(_read_all, text), 3)


async def input_size(processes: Processes) -> str:
    game = write_pgn(rated_game(plies=80))
    sizes: dict[str, Callable[[int], str]] = {
        "plies": lambda n: "Nf3 Nf6 Ng1 Ng8 " * 20 * n,
        "games": lambda n: game * 10 * n,
        "chat": lambda n: "so what do you think of a4 then " * 300 * n + game,
        "brackets": lambda n: '[a "' * 2000 * n,
    }
    growth = ", ".join(
        f"{kind} {_reading_ms(make(10)) / _reading_ms(make(1)):.1f}" for kind, make in sizes.items()
    )
    too_large = {
        "plies": b"Nf3 Nf6 Ng1 Ng8 " * 50_000,
        "nesting": b"1. e4 e5 " + b"(" * 900_000,
        "unpacked": zstandard.compress(b"x" * 2**29),
    }
    refusals = []
    for kind, content in too_large.items():
        (processes.folder / "large").write_bytes(content)
        began = time.perf_counter()
        status = await asyncio.to_thread(_run_capped, processes, "guess", "large")
        refusals.append(f"{kind} status {status} in {time.perf_counter() - began:.1f} s")
    return f"time at ten times the size: {growth}; under a 1 GB cap: {', '.join(refusals)}"


def _run_capped(processes: Processes, *arguments: str) -> int:
    cap = partial(resource.setrlimit, resource.RLIMIT_AS, (_MEMORY_CAP, _MEMORY_CAP))
    return subprocess.run(
        [GUESSELO, *arguments],
        env=processes.env,
        cwd=processes.folder,
        preexec_fn=cap,
        capture_output=True,
        timeout=20,
    ).returncode


async def training_memory(processes: Processes, games: int = 9000) -> str:
    """One window of shards, which is all that training holds at once, against ten."""
    some = "".join(write_pgn(rated_game(seed, 12, rating=900 + seed)) for seed in range(1000))
    (processes.folder / "valid.pgn").write_text(some)
    peaks = []
    for count in (games, 10 * games):
        (processes.folder / "train.pgn").write_text(some * (count // 1000))
        options = ("--valid", "valid.pgn", "--epochs", str(2 * games / count), "--jobs", "1")
        run = processes.start(GUESSELO, "train", "train.pgn", *options)
        _, status, usage = await asyncio.to_thread(os.wait4, run.popen.pid, 0)
        if status:
            raise RuntimeError(run.output)
        peaks.append(f"{count:,} games {usage.ru_maxrss // 1024} MB")
    return "peak memory: " + ", ".join(peaks)
