"""Gets jobs done fairly, and each only once."""

import asyncio
import hashlib
from contextlib import suppress

from pydantic import ValidationError

from bot.core.fair_queue import FairQueue
from bot.core.settings import Settings
from bot.core.storage.cache import DAY, Cache
from workers.embedded import EmbeddedWorkers
from workers.jobs import Job, OutcomeT, Scored, ScoreJob, Workers


def workers_for(settings: Settings) -> Workers:
    if settings.redis_url:
        from workers.celery_client import CeleryWorkers

        return CeleryWorkers(settings.redis_url, patience=1.2 * settings.guesselo_timeout)
    cores = settings.guesselo_cores
    return EmbeddedWorkers(settings.scorer(engines=cores), slots=max(2, cores))


class JobQueue:
    def __init__(self, workers: Workers, cache: Cache) -> None:
        self.workers = workers
        self.queue = FairQueue(lambda: workers.slots)
        self._cache = cache
        self._under_way: dict[str, asyncio.Task[Scored]] = {}

    async def score(self, job: ScoreJob, member: int) -> Scored:
        key = hashlib.sha256(job.model_dump_json().encode()).hexdigest()
        if key not in self._under_way:
            task = self._under_way[key] = asyncio.create_task(self._score(key, job, member))
            task.add_done_callback(lambda _: self._under_way.pop(key))
        return await asyncio.shield(self._under_way[key])

    async def run(self, job: Job[OutcomeT], member: int) -> OutcomeT:
        """Any job, in the member's turn, with no cache."""
        async with self.queue.turn(member):
            return await self.workers.run(job)

    async def close(self) -> None:
        tasks = list(self._under_way.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self.workers.close()

    async def _score(self, key: str, job: ScoreJob, member: int) -> Scored:
        for fingerprint in self.workers.fingerprints:
            if cached := await self._cache.get(f"report {fingerprint} {key}"):
                with suppress(ValidationError):
                    return Scored.model_validate_json(cached)
        outcome = await self.run(job, member)
        # Without accuracy, an engine may be installed before the next try.
        if outcome.report.complete and outcome.report.accuracy:
            await self._cache.put(
                f"report {outcome.fingerprint} {key}", outcome.model_dump_json(), DAY
            )
        return outcome
