"""Runs jobs on threads of this process. The heavy parts release the GIL or run in Stockfish."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, cast

from workers.config import ScorerConfig
from workers.jobs import AnyJob, Job, OutcomeT

if TYPE_CHECKING:
    from workers.scoring import Scorer


class EmbeddedWorkers:
    def __init__(self, config: ScorerConfig, slots: int) -> None:
        self.slots = slots
        self._config = config
        self._threads = ThreadPoolExecutor(slots, "scorer")
        self._loading = threading.Lock()
        self._scorer: Scorer | None = None

    async def warm_up(self) -> None:
        loop = asyncio.get_running_loop()
        await loop.run_in_executor(self._threads, lambda: self._loaded().warm_up())

    async def run(self, job: Job[OutcomeT]) -> OutcomeT:
        loop = asyncio.get_running_loop()
        known = cast(AnyJob, job)
        outcome = await loop.run_in_executor(self._threads, lambda: self._loaded().run(known))
        return cast(OutcomeT, outcome)

    async def close(self) -> None:
        await asyncio.to_thread(self._close)

    def _loaded(self) -> "Scorer":
        with self._loading:
            if self._scorer is None:
                # A second of imports that a front end using Celery never needs.
                from workers.scoring import Scorer

                self._scorer = Scorer(self._config)
            return self._scorer

    def _close(self) -> None:
        # The engines stop first, which ends a running job. A scorer may still be loading.
        for wait in (False, True):
            self._threads.shutdown(wait, cancel_futures=True)
            if self._scorer:
                self._scorer.close()
