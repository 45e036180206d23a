import asyncio

import pytest

from bot.core import job_queue
from bot.core.fair_queue import BACKGROUND
from bot.core.job_queue import JobQueue
from bot.core.storage.cache import Cache
from tests.support.processes import until
from tests.support.samples import rated_game
from workers.jobs import ScoreJob

AHEAD, OTHER, CARD = (ScoreJob(game=rated_game(n, 12), engine=False, card=False) for n in (1, 2, 3))


class HeldWorkers:
    """Each job that has `begun` waits for `may_end`."""

    fingerprints = ("",)

    def __init__(self, scorer, cores):
        self.slots, self.cores, self._scorer = cores + 1, cores, scorer
        self.begun, self.may_end = [], asyncio.Event()

    async def run(self, job):
        self.begun.append(job.model_copy(update={"gives_way": False}))
        await self.may_end.wait()
        return self._scorer.run(job)

    async def close(self):
        pass


@pytest.fixture
async def jobs(scorer, database, monkeypatch):
    monkeypatch.setattr(job_queue, "_PREFETCH_DELAY", 0)
    jobs = JobQueue(HeldWorkers(scorer, cores=2), Cache(database))
    yield jobs
    await jobs.close()


async def test_work_done_ahead_leaves_a_core_free_and_is_not_done_twice(jobs):
    workers = jobs.workers
    jobs.prefetch(AHEAD)
    jobs.prefetch(OTHER)
    await until(lambda: workers.begun)
    pool, card = (asyncio.create_task(jobs.run(CARD, each)) for each in (BACKGROUND, 1))
    await until(lambda: len(workers.begun) > 1)
    assert workers.begun == [AHEAD, CARD] and len(jobs.queue) == 2
    workers.may_end.set()
    await asyncio.gather(pool, card, until(lambda: OTHER in workers.begun))
    await jobs.score(AHEAD, 1)
    assert workers.begun.count(AHEAD) == 1


async def test_a_member_never_waits_in_the_line_of_work_done_ahead(jobs):
    workers = jobs.workers
    card = asyncio.create_task(jobs.run(CARD, 1))
    jobs.prefetch(AHEAD)
    await until(lambda: len(jobs.queue))
    pressed = asyncio.create_task(jobs.score(AHEAD, 2))
    await until(lambda: workers.begun == [CARD, AHEAD], 5)
    workers.may_end.set()
    await asyncio.gather(card, pressed, until(lambda: not len(jobs.queue)))
    assert workers.begun == [CARD, AHEAD]
