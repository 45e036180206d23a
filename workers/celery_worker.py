"""The Celery worker: one scorer and its engines in each process."""

import logging
from dataclasses import replace
from typing import Any

from celery import Celery, bootsteps, signals
from celery.worker import state
from celery.worker.control import inspect_command

from games.errors import InputError, ServiceError
from workers import broker
from workers.config import ScorerConfig
from workers.jobs import Job, Outcome, read_job
from workers.runner import JobRunner

log = logging.getLogger(__name__)


def worker_app(redis_url: str, config: ScorerConfig) -> Celery:
    """The processes of a worker share out `config.engines`."""
    app = broker.celery_app(redis_url)
    app.conf.worker_concurrency = config.engines
    runner: JobRunner

    class LoadModel(bootsteps.Step):  # type: ignore[misc]
        """Before the fork, so the model is warmed up once. It has no threads or engines yet."""

        def create(self, worker: Any) -> None:
            nonlocal runner
            runner = JobRunner(
                replace(config, engines=max(1, config.engines // worker.concurrency))
            )
            runner.warm_up()

    def run(message: str) -> str:
        job: Job[Any] = read_job(message)
        try:
            outcome: Outcome = runner.run(job)
        except InputError as error:
            raise InputError(str(error)) from None  # The client could not rebuild a subclass.
        return outcome.model_dump_json()

    def roll_call(worker: Any) -> dict[str, object]:
        """A worker's processes, its jobs, and the fingerprint of what it scores with."""
        return {
            "slots": worker.consumer.pool.num_processes,
            "jobs": [request.id for request in state.reserved_requests],
            "fingerprint": runner.fingerprint,
            "lacks_engine": runner.lacks_engine,
        }

    def on_ready(sender: Any, **_: object) -> None:
        log.info("Worker ready, for %d jobs at once.", sender.pool.num_processes)

    app.steps["worker"].add(LoadModel)
    # A result holds players' names, which stay out of the log.
    app.task(name=broker.TASK, throws=(InputError, ServiceError), resultrepr_maxsize=12)(run)
    inspect_command(name=broker.ROLL_CALL)(roll_call)
    signals.worker_ready.connect(on_ready, weak=False)
    signals.worker_process_init.connect(lambda **_: runner.start_engine(), weak=False)
    signals.worker_process_shutdown.connect(lambda **_: runner.close(), weak=False)
    return app


def run_worker(app: Celery, processes: int | None, name: str) -> None:
    """Blocks until SIGTERM or SIGINT, and finishes the jobs in hand first."""
    signals.setup_logging.connect(lambda **_: None, weak=False)
    app.Worker(
        hostname=name,
        concurrency=processes,
        quiet=True,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    ).start()
