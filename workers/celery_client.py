"""Sends jobs to Celery workers, and sends them again when a worker or Redis loses one."""

import asyncio
import logging
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass
from typing import cast

import redis.asyncio
from kombu.exceptions import OperationalError
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from games.errors import ServiceError
from workers import broker
from workers.jobs import Failed, Job, OutcomeT

log = logging.getLogger(__name__)
_MAX_STARTS = 3
_RESEND_SECONDS = 15
_REDIS_ERRORS = (redis.RedisError, OperationalError, OSError)
REDIS_DOWN = "The job queue (Redis) is down. Try again shortly."
NO_WORKER = "No scoring worker is running. Try again shortly."


@dataclass
class _Delivery:
    keys: broker.JobKeys
    message: str
    sent_at: float = 0
    lost_starts: int = 0


class CeleryWorkers:
    """`patience` is how long Redis or all workers may be away before a job is given up."""

    def __init__(self, redis_url: str, patience: float = 12) -> None:
        self._app = broker.celery_app(redis_url)
        self._store = redis.asyncio.Redis.from_url(
            redis_url, socket_timeout=4, socket_connect_timeout=3, retry=Retry(NoBackoff(), 1)
        )
        self._patience = patience
        self._live_slots = 0
        self._away_since: float | None = None

    @property
    def slots(self) -> int:
        # One more than can run, so that a worker never idles while a reply travels.
        return max(2, self._live_slots + 1)

    async def live_slots(self) -> int:
        try:
            now = (await self._store.time())[0]
            members = await self._store.zrangebyscore(broker.WORKERS_KEY, now, "+inf")
        except _REDIS_ERRORS as error:
            raise ServiceError(REDIS_DOWN) from error
        self._live_slots = sum(int(each.split(b":")[0]) for each in cast("list[bytes]", members))
        return self._live_slots

    async def warm_up(self) -> None:
        """Workers warm themselves up before they take a job."""

    async def run(self, job: Job[OutcomeT]) -> OutcomeT:
        delivery = _Delivery(broker.JobKeys(uuid.uuid4().hex), job.model_dump_json())
        try:
            async with asyncio.timeout(broker.JOB_LASTS_SECONDS):
                message = await self._await_reply(delivery)
        except TimeoutError:
            raise ServiceError("The scoring workers are too busy. Try again later.") from None
        finally:
            with suppress(*_REDIS_ERRORS):
                await self._store.delete(delivery.keys.starts)
        with suppress(ValueError):
            return job.outcome_from(message)
        reply = Failed.model_validate_json(message)
        if reply.reason:
            raise ServiceError(reply.reason)
        raise RuntimeError("A job failed on a worker; see that worker's log.")

    async def close(self) -> None:
        await self._store.aclose()
        await asyncio.to_thread(self._app.close)

    async def _await_reply(self, delivery: _Delivery) -> bytes | str:
        while True:
            try:
                await self._send_if_lost(delivery)
                trouble = None if await self.live_slots() else NO_WORKER
                if popped := await self._store.blpop([delivery.keys.reply], 1):
                    self._away_since = None
                    return popped[1]
            except (*_REDIS_ERRORS, ServiceError) as error:
                if delivery.lost_starts >= _MAX_STARTS:
                    raise
                log.warning("Redis is not answering: %s", type(error).__name__)
                trouble = REDIS_DOWN
                await asyncio.sleep(0.5)
            self._note(trouble)

    def _note(self, trouble: str | None) -> None:
        """Shared by all jobs, so that a queue does not wait out the same outage job by job."""
        if trouble is None:
            self._away_since = None
            return
        self._away_since = self._away_since or time.monotonic()
        if time.monotonic() - self._away_since > self._patience:
            raise ServiceError(trouble)

    async def _send_if_lost(self, delivery: _Delivery) -> None:
        keys = delivery.keys
        state = self._store.pipeline()
        state.get(keys.starts)
        state.exists(keys.pulse, keys.reply)
        starts, is_live = await state.execute()
        if is_live:
            return
        if starts is None:  # New, or Redis has restarted.
            await self._store.set(keys.starts, delivery.lost_starts, ex=broker.JOB_LASTS_SECONDS)
        elif int(starts) > delivery.lost_starts:
            delivery.lost_starts = int(starts)
            log.warning("A worker died during job %s.", keys.id)
            if delivery.lost_starts >= _MAX_STARTS:
                raise ServiceError("A scoring worker died each time it tried that game; I gave up.")
        elif time.monotonic() - delivery.sent_at < _RESEND_SECONDS:
            return
        delivery.sent_at = 0
        await asyncio.to_thread(
            self._app.send_task,
            broker.TASK,
            (keys.id, delivery.message),
            expires=broker.JOB_LASTS_SECONDS,
            argsrepr=keys.id,
        )
        delivery.sent_at = time.monotonic()
