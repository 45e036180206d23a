"""What the benchmarks share."""

import statistics
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing

import psutil

from tests.support.gateway import FakeDiscord
from tests.support.processes import Processes
from tests.support.sites import FakeSites


def median_ms(work: Callable[[], object], times: int = 30) -> float:
    """After one run to warm up."""
    work()
    spans = []
    for _ in range(times):
        began = time.perf_counter()
        work()
        spans.append(1000 * (time.perf_counter() - began))
    return statistics.median(spans)


def cpu_seconds(process: psutil.Process) -> float:
    """With its engines' and its other children's."""
    family = (process, *process.children(recursive=True))
    return sum(float(sum(each.cpu_times()[:2])) for each in family)


def resident_mb(pid: int) -> int:
    return round(float(psutil.Process(pid).memory_info().rss) / 2**20)


@asynccontextmanager
async def stand_ins(processes: Processes) -> AsyncIterator[tuple[FakeDiscord, FakeSites]]:
    discord = await FakeDiscord().start()
    with closing(FakeSites()) as sites:
        processes.env["LICHESS_URL"] = sites.url
        try:
            yield discord, sites
        finally:
            await discord.close()
