"""Runs jobs on threads of this process. The heavy parts release the GIL or run in Stockfish."""

import asyncio
import threading
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor

from workers.config import ScorerConfig
from workers.engine import find_stockfish
from workers.jobs import Job, OutcomeT
from workers.runner import JobRunner


class EmbeddedWorkers:
    def __init__(self, config: ScorerConfig, slots: int) -> None:
        self.slots, self.cores = slots, config.engines
        self.lacks_engine = not find_stockfish(config.stockfish)
        self._config = config
        self._threads = ThreadPoolExecutor(slots, "scorer")
        self._loading = threading.Lock()
        self._runner: JobRunner | None = None

    @property
    def fingerprints(self) -> Collection[str]:
        return [self._runner.fingerprint] if self._runner else []

    async def warm_up(self) -> None:
        loop = asyncio.get_running_loop()
        await asyncio.gather(
            loop.run_in_executor(self._threads, lambda: self._loaded().warm_up()),
            loop.run_in_executor(self._threads, lambda: self._loaded().start_engine()),
        )

    async def run(self, job: Job[OutcomeT]) -> OutcomeT:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._threads, lambda: self._loaded().run(job))

    async def close(self) -> None:
        await asyncio.to_thread(self._close)

    def _loaded(self) -> JobRunner:
        with self._loading:
            if self._runner is None:
                self._runner = JobRunner(self._config)
            return self._runner

    def _close(self) -> None:
        # The engines stop first, which ends a running job. The model may still be loading.
        for wait in (False, True):
            self._threads.shutdown(wait, cancel_futures=True)
            if self._runner:
                self._runner.close()
