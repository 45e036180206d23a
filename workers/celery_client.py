"""Sends jobs to Celery workers, and sends a job again when it is lost.

Celery's own redelivery falls short of a member who is waiting. A dead worker's job comes back only
after the visibility timeout, of minutes; a job lost with Redis never does; and one that kills its
process is either failed at once or redelivered for ever.
"""

import asyncio
import logging
import time
import uuid
from collections.abc import Collection
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from celery import Celery, exceptions, states
from redis import RedisError
from redis.asyncio import Redis
from redis.asyncio.client import PubSub

from games.errors import InputError, ServiceError
from workers import broker
from workers.celery_roll import REDIS_ERRORS, RollKeeper
from workers.jobs import Job, OutcomeT

log = logging.getLogger(__name__)
_MOST_DEATHS = 3
# A busy worker may miss one roll call.
_MISSES_WHEN_LOST = 2
_CHECK_SECONDS = 0.5
# With asyncio, this bounds a whole reply.
_NEWS_SECONDS = 7.5


class CeleryWorkers:
    """`patience` is how long Redis or all workers may be away before a job is given up."""

    def __init__(self, redis_url: str, patience: float = 12) -> None:
        self._app = broker.celery_app(redis_url, socket_timeout=2.5)
        self._roll = RollKeeper(self._app, patience)
        self._threads = ThreadPoolExecutor(4, "celery")
        self._redis = Redis.from_url(
            redis_url, socket_timeout=_NEWS_SECONDS, socket_connect_timeout=_NEWS_SECONDS
        )

    @property
    def slots(self) -> int:
        # One more than can run, so that a worker never idles while a reply travels.
        return max(2, self._roll.latest.slots + 1)

    @property
    def cores(self) -> int:
        return self._roll.latest.slots

    @property
    def fingerprints(self) -> Collection[str]:
        return self._roll.fingerprints

    @property
    def lacks_engine(self) -> bool:
        return self._roll.latest.lacks_engine

    async def warm_up(self) -> None:
        """Workers warm themselves up before they take a job."""
        self._roll.start()

    async def run(self, job: Job[OutcomeT]) -> OutcomeT:
        self._roll.start()
        self._roll.check()
        delivery = _Delivery(self._app, self._roll, job)
        reply = asyncio.create_task(delivery.result(self._threads, self._redis))
        try:
            async with asyncio.timeout(broker.JOB_LASTS_SECONDS):
                while not (await asyncio.wait([reply], timeout=_CHECK_SECONDS))[0]:
                    self._roll.check()
        except TimeoutError:
            raise ServiceError("The scoring workers are too busy. Try again later.") from None
        finally:
            reply.cancel()
        match reply.result():
            case str() as message:
                return job.outcome_from(message)
            case exceptions.TaskRevokedError():
                raise ServiceError("That job was cancelled before a worker finished it.")
            case InputError() | ServiceError() as error:
                raise error
            case exceptions.TimeLimitExceeded():
                raise ServiceError("A scoring worker took too long over that game; I gave up.")
            case failure:
                raise RuntimeError(f"A job failed on a worker, whose log says more: {failure!r}")

    async def close(self) -> None:
        self._roll.stop()
        self._threads.shutdown(wait=False, cancel_futures=True)
        await self._redis.aclose()


class _Delivery:
    """One job. It keeps its id when sent again, so the first attempt to finish counts."""

    def __init__(self, app: Celery, roll: RollKeeper, job: Job[Any]) -> None:
        self._app, self._roll, self._job = app, roll, job
        self._id = str(uuid.uuid4())
        self._sent_at: float | None = None
        self._seen_started_at: float | None = None
        self._missed_calls: set[float] = set()
        self._deaths = 0

    async def result(self, threads: Executor, redis: Redis) -> object:
        """What the task returned or raised."""
        while True:
            with suppress(*REDIS_ERRORS):
                async with redis.pubsub() as news:
                    return await self._follow(threads, news)
            await asyncio.sleep(_CHECK_SECONDS)

    async def _follow(self, threads: Executor, news: PubSub) -> object:
        """Celery publishes each change of a job's state. A job that is lost makes no news."""
        await news.subscribe(self._app.backend.get_key_for_task(self._id))
        loop = asyncio.get_running_loop()
        while (value := await loop.run_in_executor(threads, self._poll)) is None:
            await news.get_message(timeout=_CHECK_SECONDS)
        return value

    def _poll(self) -> object:
        if self._sent_at is None:
            self._send()
            return None
        task = self._app.backend.get_task_meta(self._id, cache=False)
        has_started = task["status"] != states.PENDING
        if task["status"] in states.READY_STATES:
            value = task["result"]
        elif self._is_lost(has_started):
            value = exceptions.WorkerLostError() if has_started else None
        else:
            return None
        with suppress(*REDIS_ERRORS):
            self._app.backend.forget(self._id)
        self._sent_at = None
        if isinstance(value, RedisError):  # The worker could not store its result.
            return None
        if not isinstance(value, exceptions.WorkerLostError):
            return value
        log.warning("A worker died during job %s.", self._id)
        self._deaths += 1
        if self._deaths < _MOST_DEATHS:
            return None
        return ServiceError("A scoring worker died each time it tried that game; I gave up.")

    def _send(self) -> None:
        self._app.send_task(
            broker.TASK,
            (self._job.model_dump_json(),),
            task_id=self._id,
            expires=broker.JOB_LASTS_SECONDS,
            argsrepr=type(self._job).__name__,
        )
        self._sent_at, self._seen_started_at = time.monotonic(), None
        self._missed_calls.clear()

    def _is_lost(self, has_started: bool) -> bool:
        """No worker holds it, though one had it, or is free and would have taken it."""
        if has_started and self._seen_started_at is None:
            # Roll calls made while it waited in the queue could not list it.
            self._seen_started_at = time.monotonic()
            self._missed_calls.clear()
        roll, since = self._roll.latest, self._seen_started_at or self._sent_at
        if self._id in roll.jobs or not (has_started or roll.has_free_slot):
            self._missed_calls.clear()
        elif since and roll.called_at > since:
            self._missed_calls.add(roll.called_at)
        return len(self._missed_calls) >= _MISSES_WHEN_LOST
