"""Gets jobs done fairly, and each only once."""

import asyncio
import hashlib
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from pydantic import ValidationError

from bot.core.fair_queue import PREFETCH, FairQueue
from bot.core.settings import Settings
from bot.core.storage.cache import DAY, Cache
from games.errors import InputError, ServiceError
from workers.embedded import EmbeddedWorkers
from workers.jobs import Job, OutcomeT, Scored, ScoreJob, Workers

log = logging.getLogger(__name__)

_Run = Callable[[ScoreJob], Awaitable[Scored]]
_MOST_PREFETCHES = 8
# The reply that it follows goes out first.
_PREFETCH_DELAY = 0.2


def workers_for(settings: Settings) -> Workers:
    if settings.redis_url:
        from workers.celery_client import CeleryWorkers

        return CeleryWorkers(settings.redis_url, patience=1.2 * settings.guesselo_timeout)
    cores = settings.guesselo_cores
    return EmbeddedWorkers(settings.scorer(engines=cores), slots=max(2, cores))


class JobQueue:
    def __init__(self, workers: Workers, cache: Cache) -> None:
        self.workers = workers
        self.queue = FairQueue(lambda: workers.slots, cores=lambda: workers.cores)
        self._cache = cache
        self._under_way: dict[str, asyncio.Task[Scored]] = {}
        self._prefetches: list[asyncio.Task[None]] = []

    async def score(self, job: ScoreJob, member: int) -> Scored:
        return await self._once(job, lambda job: self.run(job, member))

    def prefetch(self, job: ScoreJob) -> None:
        """Fills the cache, with a core that nobody needs. In a rush, most are left out."""
        if self.workers.cores < 2:
            return
        self._prefetches = [each for each in self._prefetches if not each.done()]
        if len(self._prefetches) < _MOST_PREFETCHES:
            self._prefetches.append(asyncio.create_task(self._prefetch(job)))

    async def run(self, job: Job[OutcomeT], member: int) -> OutcomeT:
        """Any job, in the member's turn, with no cache."""
        async with self.queue.turn(member):
            return await self.workers.run(job)

    async def close(self) -> None:
        tasks = [*self._prefetches, *self._under_way.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self.workers.close()

    async def _prefetch(self, job: ScoreJob) -> None:
        """It is under way only once it has its turn, so no member ever waits in its line."""
        await asyncio.sleep(_PREFETCH_DELAY)
        try:
            async with self.queue.turn(PREFETCH):
                await self._once(job.model_copy(update={"gives_way": True}), self.workers.run)
        except (InputError, ServiceError) as error:
            log.info("A job was not done ahead: %s", error)
        except Exception:
            log.exception("A job was not done ahead.")

    async def _once(self, job: ScoreJob, run: _Run) -> Scored:
        key = hashlib.sha256(job.identity().encode()).hexdigest()
        if key not in self._under_way:
            task = self._under_way[key] = asyncio.create_task(self._score(key, job, run))
            task.add_done_callback(lambda _: self._under_way.pop(key))
        return await asyncio.shield(self._under_way[key])

    async def _score(self, key: str, job: ScoreJob, run: _Run) -> Scored:
        for fingerprint in self.workers.fingerprints:
            if cached := await self._cache.get(f"report {fingerprint} {key}"):
                with suppress(ValidationError):
                    return Scored.model_validate_json(cached)
        outcome = await run(job)
        # Without accuracy, an engine may be installed before the next try.
        if outcome.report.complete and outcome.report.accuracy:
            await self._cache.put(
                f"report {outcome.fingerprint} {key}", outcome.model_dump_json(), DAY
            )
        return outcome
