"""The Celery worker: one scorer and one engine in each process."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import cast

import billiard
import redis
from celery import signals
from pydantic import ValidationError

from games.errors import InputError
from workers import broker
from workers.config import ScorerConfig
from workers.jobs import JOBS, Failed, Outcome
from workers.scoring import Scorer

log = logging.getLogger(__name__)


def run_worker(redis_url: str, config: ScorerConfig, processes: int, name: str) -> None:
    """Blocks until SIGTERM or SIGINT, and finishes the jobs in hand first."""
    # Loaded before the fork, so it is compiled once and shared. It has no threads or engines yet.
    scorer = Scorer(config)
    scorer.warm_up()
    billiard.set_start_method("fork", force=True)
    store = redis.Redis.from_url(redis_url, socket_timeout=3, socket_connect_timeout=3)
    app = broker.celery_app(redis_url)
    member = f"{processes}:{name}"
    stopping = threading.Event()

    def run(job_id: str, message: str) -> None:
        _run_once(store, broker.JobKeys(job_id), lambda: _answer(scorer, message))

    def announce() -> None:
        now = store.time()[0]
        store.zadd(broker.WORKERS_KEY, {member: now + broker.PULSE_LASTS_SECONDS})
        store.zremrangebyscore(broker.WORKERS_KEY, 0, now)

    def on_ready(**_: object) -> None:
        _repeat(announce, stopping)
        log.info("Worker ready, for %d jobs at once.", processes)

    app.task(name=broker.TASK)(run)
    signals.setup_logging.connect(lambda **_: None, weak=False)
    signals.worker_ready.connect(on_ready, weak=False)
    signals.worker_process_shutdown.connect(lambda **_: scorer.close(), weak=False)
    worker = app.Worker(
        hostname=name,
        concurrency=processes,
        pool="prefork",
        quiet=True,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )
    try:
        worker.start()
    finally:
        stopping.set()
        with suppress(redis.RedisError):
            store.zrem(broker.WORKERS_KEY, member)


def is_announced(redis_url: str, name: str) -> bool:
    """Whether clients see this worker."""
    with suppress(redis.RedisError), redis.Redis.from_url(redis_url, socket_timeout=3) as store:
        live = store.zrangebyscore(broker.WORKERS_KEY, store.time()[0], "+inf")
        return any(each.endswith(f":{name}".encode()) for each in cast("list[bytes]", live))
    return False


def _run_once(
    store: redis.Redis, keys: broker.JobKeys, work: Callable[[], Outcome | Failed]
) -> None:
    """A job may be delivered twice, or after its client has given up."""
    if not store.exists(keys.starts) or store.exists(keys.reply):
        return
    if not store.set(keys.pulse, 1, nx=True, ex=broker.PULSE_LASTS_SECONDS):
        return
    store.incr(keys.starts)
    store.expire(keys.starts, broker.JOB_LASTS_SECONDS)
    with _pulsing(lambda: store.expire(keys.pulse, broker.PULSE_LASTS_SECONDS)):
        reply = store.pipeline()
        reply.rpush(keys.reply, work().model_dump_json())
        reply.expire(keys.reply, 60)
        reply.execute()


def _answer(scorer: Scorer, message: str) -> Outcome | Failed:
    try:
        job = JOBS.validate_json(message)
    except ValidationError:
        return Failed(reason="The workers run another version of guesselo than the bot does.")
    try:
        return scorer.run(job)
    except InputError as error:
        return Failed(reason=str(error))
    except Exception:
        log.exception("A job failed.")
        return Failed(reason=None)


@contextmanager
def _pulsing(beat: Callable[[], object]) -> Iterator[None]:
    done = threading.Event()
    _repeat(beat, done)
    try:
        yield
    finally:
        done.set()


def _repeat(beat: Callable[[], object], until: threading.Event) -> None:
    def loop() -> None:
        while not until.is_set():
            with suppress(redis.RedisError):
                beat()
            until.wait(broker.PULSE_SECONDS)

    threading.Thread(target=loop, daemon=True).start()
