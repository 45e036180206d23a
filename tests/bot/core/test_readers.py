"""Members' input is read in processes that are killed at a limit."""

import asyncio
import os
import re
import signal
import subprocess
import sys
from contextlib import ExitStack, closing

import psutil
import pytest

from bot.core.fair_queue import Admission
from bot.core.reader_process import MEMORY_BYTES
from bot.core.readers import ReaderPool
from bot.core.reading import candidates_in
from games.errors import InputError, NothingFoundError
from tests.support.processes import until

ANN, BOB, STRANGER = 1, 2, 3
ENDLESS = (re.fullmatch, "(a+)+b", "a" * 99)


@pytest.fixture
def pool():
    admission = Admission()
    with ExitStack() as stack:
        for member in (ANN, BOB):
            stack.enter_context(admission.admit(member, None))
        yield stack.enter_context(closing(ReaderPool(admission)))


async def test_endless_reading_is_killed_and_holds_up_nobody_else(pool):
    ann, bob = pool.reader_for(ANN), pool.reader_for(BOB)
    first = await ann(os.getpid)
    slow, queued = asyncio.create_task(ann(*ENDLESS)), asyncio.create_task(ann(os.getpid))
    await asyncio.sleep(0.05)
    assert await bob(os.getpid) not in (first, os.getpid())
    assert not slow.done() and not queued.done()
    with pytest.raises(InputError, match="too long to read"):
        await slow
    assert await queued != first and not psutil.pid_exists(first)


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS does not limit memory")
async def test_greedy_reading_is_refused(pool):
    with pytest.raises(InputError, match="too much memory"):
        await pool.reader_for(ANN)(bytearray, MEMORY_BYTES)
    assert await pool.reader_for(ANN)(len, "abc") == 3


async def test_a_refusal_keeps_its_kind_and_a_bug_is_not_blamed_on_the_member(pool):
    with pytest.raises(NothingFoundError, match="no game in that"):
        await pool.reader_for(ANN)(candidates_in, "hello", None)
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        await pool.reader_for(ANN)(divmod, 1, 0)


async def test_nothing_is_read_before_admission(pool):
    with pytest.raises(RuntimeError, match="before it was admitted"):
        await pool.reader_for(STRANGER)(len, "abc")


async def test_an_idle_process_that_died_is_replaced(pool):
    pid = await pool.reader_for(ANN)(os.getpid)
    os.kill(pid, signal.SIGKILL)
    await until(lambda: psutil.Process(pid).status() == psutil.STATUS_ZOMBIE)
    assert await pool.reader_for(ANN)(os.getpid) != pid


def test_reading_imports_nothing_that_would_fill_the_memory_limit():
    check = "import sys, bot.core.reading; print({'numpy', 'discord'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "set()\n"
