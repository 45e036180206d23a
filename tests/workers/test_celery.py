"""Real Redis and real workers, broken for real."""

import asyncio
import os
import signal
from urllib.parse import urlsplit

import psutil
import pytest

from games.errors import ServiceError
from tests.support.processes import GUESSELO, free_port, until
from tests.support.samples import rated_game
from workers.celery_client import CeleryWorkers
from workers.jobs import ScoreJob

NEEDS_ENGINE = ScoreJob(game=rated_game(plies=12, evals=False), card=False)
ANALYSED = ScoreJob(game=rated_game(), card=False)


@pytest.fixture
async def client(processes, engine):
    processes.server = await processes.redis()
    processes.env["STOCKFISH_PATH"] = engine.path
    client = CeleryWorkers(processes.env["REDIS_URL"], patience=60)
    yield client
    await client.close()


async def mid_job(client, engine):
    engine.cue("wait")
    job = asyncio.create_task(client.run(NEEDS_ENGINE))
    await until(engine.is_searching)
    return job


async def test_a_job_is_redone_when_its_whole_worker_is_killed(processes, client, engine):
    first = await processes.worker()
    job = await mid_job(client, engine)
    first.kill()
    engine.cue("wait", on=False)
    await processes.worker()
    assert (await job).report.accuracy


async def test_a_job_that_kills_every_worker_is_given_up(processes, client, engine):
    await processes.worker()
    engine.cue("kill-worker")
    with pytest.raises(ServiceError, match="died each time"):
        await client.run(NEEDS_ENGINE)
    assert len(engine.pids) == 3
    assert (await client.run(ANALYSED)).report.ratings


async def test_redis_restarted_mid_job(processes, client, engine):
    await processes.worker()
    job = await mid_job(client, engine)
    processes.server.kill()
    engine.cue("wait", on=False)
    await asyncio.sleep(1)
    await processes.redis(urlsplit(processes.env["REDIS_URL"]).port)
    assert (await asyncio.wait_for(job, 60)).report.accuracy


async def test_redis_down_at_start_then_no_worker_then_all_well(processes):
    port = free_port()
    url = processes.env["REDIS_URL"] = f"redis://127.0.0.1:{port}/0"
    client = CeleryWorkers(url, patience=0.5)
    with pytest.raises(ServiceError, match=r"\(Redis\) is down"):
        await client.run(ANALYSED)
    worker = await processes.start(GUESSELO, "worker", "--concurrency", "1").says("Cannot connect")
    os.kill(worker.popen.pid, signal.SIGSTOP)
    await processes.redis(port)
    with pytest.raises(ServiceError, match="No scoring worker"):
        await client.run(ANALYSED)
    os.kill(worker.popen.pid, signal.SIGCONT)
    await worker.says("Worker ready")
    assert (await client.run(ANALYSED)).report.ratings
    await client.close()


async def test_sigterm_finishes_the_job_and_leaves_no_engine(processes, client, engine):
    worker = await processes.worker()
    job = await mid_job(client, engine)
    worker.popen.terminate()
    engine.cue("wait", on=False)
    assert (await job).report.accuracy
    assert await worker.ended() == 0
    await until(lambda: not any(map(psutil.pid_exists, engine.pids)))
