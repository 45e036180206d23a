"""Real Redis and real workers, broken for real."""

import asyncio
import os
import signal
import sys
import time
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from bot.core.job_queue import JobQueue
from bot.core.storage.cache import Cache
from games.errors import InputError, ServiceError
from tests.support.processes import CELERY, GUESSELO, free_port, until
from tests.support.samples import rated_game
from workers.broker import TASK, celery_app
from workers.celery_client import CeleryWorkers, _Delivery
from workers.celery_roll import REDIS_ERRORS, Roll, call_roll
from workers.jobs import ScoreJob, WorkersAwayError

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
    first, app = await processes.worker(2), celery_app(processes.env["REDIS_URL"])
    engine.cue("wait")
    left_to_celery = app.send_task(TASK, [NEEDS_ENGINE.model_dump_json()])
    job = await mid_job(client, engine)
    await until(lambda: len(call_roll(app).jobs) == 2)
    first.kill()
    engine.cue("wait", on=False)
    await processes.worker()
    assert (await job).report.accuracy
    # Why the client sends jobs again: Celery keeps this one back for the visibility timeout.
    assert left_to_celery.state == "STARTED"
    await until(lambda: app.backend.client.hlen("unacked") == 2)  # The redone job is acknowledged.
    left_to_celery.forget()


async def test_a_job_that_kills_every_worker_is_given_up(processes, client, engine):
    await processes.worker()
    engine.cue("kill-worker")
    with pytest.raises(ServiceError, match="died each time"):
        await client.run(NEEDS_ENGINE)
    assert engine.kills == 3
    engine.cue("kill-worker", on=False)
    assert (await client.run(ANALYSED)).report.ratings


async def test_roll_calls_made_while_a_job_waited_do_not_show_it_lost(processes):
    await processes.redis()
    app, keeper = celery_app(processes.env["REDIS_URL"]), SimpleNamespace(latest=Roll())
    delivery = _Delivery(app, keeper, ANALYSED)

    def roll_without_it():
        return Roll(time.monotonic(), slots=1, jobs=["another"])

    def deaths_after(*rolls):
        for roll in rolls:
            keeper.latest = roll
            delivery._poll()
        return delivery._deaths

    delivery._poll()
    while_it_waited = roll_without_it(), roll_without_it()
    app.backend.store_result(delivery._id, None, "STARTED")
    assert deaths_after(*while_it_waited) == 0
    assert deaths_after(roll_without_it(), roll_without_it()) == 1


async def test_redis_restarted_mid_job(processes, client, engine):
    await processes.worker()
    job = await mid_job(client, engine)
    processes.server.kill()
    engine.cue("wait", on=False)
    await asyncio.sleep(1)
    await processes.redis(urlsplit(processes.env["REDIS_URL"]).port)
    assert (await asyncio.wait_for(job, 60)).report.accuracy


async def test_redis_down_at_start_then_no_worker_then_all_well_then_frozen(processes):
    port = free_port()
    url = processes.env["REDIS_URL"] = f"redis://127.0.0.1:{port}/0"
    client = CeleryWorkers(url, patience=0.5)
    with pytest.raises(WorkersAwayError, match=r"\(Redis\) is down"):
        await client.run(ANALYSED)
    worker = await processes.start(GUESSELO, "worker", "--concurrency", "1").says("Cannot connect")
    os.kill(worker.popen.pid, signal.SIGSTOP)
    server = await processes.redis(port)
    await until(lambda: client._roll.latest.called_at)
    with pytest.raises(WorkersAwayError, match="No scoring worker"):
        await client.run(ANALYSED)
    os.kill(worker.popen.pid, signal.SIGCONT)
    await worker.says("Worker ready")
    await until(lambda: client.fingerprints)
    assert (await client.run(ANALYSED)).report.ratings

    os.kill(server.popen.pid, signal.SIGSTOP)
    with pytest.raises(WorkersAwayError, match=r"\(Redis\) is down"):
        await client.run(ANALYSED)
    await client.close()


async def test_sigterm_finishes_the_job_and_leaves_no_engine(processes, client, engine):
    worker = await processes.worker()
    job = await mid_job(client, engine)
    engine.cue("stubborn")
    worker.popen.terminate()
    engine.cue("wait", on=False)
    assert (await job).report.accuracy
    assert await worker.ended() == 0
    assert engine.pids and not engine.is_running()


async def test_celerys_own_commands_run_and_inspect_a_worker(processes, client, engine):
    worker = processes.start(CELERY, "-A", "bot", "worker", "-c", "1", "-l", "info", "-n", "a@b")
    await worker.says("Worker ready")
    await until(lambda: engine.pids)  # Started before the first job.
    inspect = processes.start(CELERY, "-A", "bot", "inspect", "registered", "-d", "a@b", "-t", "50")
    assert (await client.run(NEEDS_ENGINE)).report.accuracy
    assert await inspect.ended() == 0 and TASK in inspect.output
    await worker.says("succeeded")
    assert NEEDS_ENGINE.game.white.name not in worker.output


FAILING_WORKER = """
import time
from bot.cli import main
from games.errors import InputError
from workers import broker
from workers.scoring import Scorer

class Picky(InputError):
    def __init__(self, move, problem):
        super().__init__(f"{move} is {problem}.")

def warm_up(self):
    self.is_warm = True

def run(self, job):
    assert self.is_warm
    if job.card:
        time.sleep(30)
    raise Picky("Ke3", "illegal") if job.engine else KeyError("oops")

Scorer.run, Scorer.warm_up, broker._RUN_SECONDS = run, warm_up, 3
main()
"""


async def test_each_way_that_a_warm_worker_fails_is_told_apart(processes, client, monkeypatch):
    command = (sys.executable, "-c", FAILING_WORKER, "worker", "--concurrency", "1")
    await processes.start(*command).says("Worker ready")
    for change, kind, words in (
        ({}, InputError, r"^Ke3 is illegal\.$"),
        ({"engine": False}, RuntimeError, "oops"),
        ({"card": True}, ServiceError, "took too long"),
    ):
        with pytest.raises(kind, match=words):
            await client.run(ANALYSED.model_copy(update=change))
    monkeypatch.setattr("workers.jobs.RELEASE", "9.1.0")
    with pytest.raises(ServiceError, match=r"another version .* \(9\.1\.0\)"):
        await client.run(ANALYSED)


async def test_redis_over_tls_must_have_a_trusted_certificate(processes, monkeypatch):
    port, subject = free_port(), "-subj /CN=localhost -addext subjectAltName=IP:127.0.0.1"
    making = f"openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert {subject}"
    assert await processes.start(*making.split()).ended() == 0
    serving = f"--port 0 --tls-port {port} --bind 127.0.0.1 --tls-auth-clients no"
    await processes.start(
        "redis-server", *serving.split(), "--tls-cert-file", "cert", "--tls-key-file", "key"
    ).says("Ready to accept")
    url = f"rediss://127.0.0.1:{port}/0"
    with pytest.raises(REDIS_ERRORS, match="CERTIFICATE_VERIFY_FAILED"):
        call_roll(celery_app(url))
    monkeypatch.setenv("SSL_CERT_FILE", str(processes.folder / "cert"))
    assert call_roll(celery_app(url), seconds=0.1).slots == 0
    assert celery_app(url).backend.client.ping()


async def test_the_cache_follows_the_workers_model_not_the_bots(processes, client, database):
    jobs = JobQueue(client, Cache(database))
    worker = await processes.worker()
    first = await jobs.score(ANALYSED, 1)
    await until(lambda: client.fingerprints)
    worker.kill()
    assert await jobs.score(ANALYSED, 1) == first
    assert not client.lacks_engine
    await processes.worker(GUESSELO_MODEL="reference", STOCKFISH_PATH="missing")
    await until(lambda: first.fingerprint not in client.fingerprints and client.lacks_engine)
    assert (await jobs.score(ANALYSED, 1)).report.ratings != first.report.ratings
