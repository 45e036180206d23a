"""Which Celery workers are there, and what they hold, asked through Celery's remote control."""

import logging
import threading
import time
from collections.abc import Collection
from dataclasses import dataclass

import redis
from celery import Celery
from celery.exceptions import BackendError
from kombu.exceptions import KombuError

from workers import broker
from workers.jobs import WorkersAwayError

log = logging.getLogger(__name__)
REDIS_DOWN = "The job queue (Redis) is down. Try again shortly."
NO_WORKER = "No scoring worker is running. Try again shortly."
REDIS_ERRORS = (redis.RedisError, KombuError, BackendError, OSError)
_REPLY_SECONDS = _PAUSE_SECONDS = 1
_OVERDUE_SECONDS = 4


@dataclass(frozen=True)
class Roll:
    """The replies to one roll call, which began at `called_at` on the monotonic clock."""

    called_at: float = 0
    slots: int = 0
    jobs: Collection[str] = ()
    fingerprints: Collection[str] = ()
    lacks_engine: bool = False

    @property
    def has_free_slot(self) -> bool:
        return len(self.jobs) < self.slots


def call_roll(app: Celery, worker: str | None = None, seconds: float = _REPLY_SECONDS) -> Roll:
    began = time.monotonic()
    replies = app.control.broadcast(
        broker.ROLL_CALL, destination=worker and [worker], reply=True, timeout=seconds
    )
    # Another program's workers on the same Redis answer with an error.
    ours = [each for reply in replies for each in reply.values() if "slots" in each]
    return Roll(
        began,
        sum(each["slots"] for each in ours),
        [job for each in ours for job in each["jobs"]],
        {each["fingerprint"] for each in ours},
        any(each.get("lacks_engine") for each in ours),
    )


def answers_roll_call(app: Celery, worker: str) -> bool:
    try:
        return call_roll(app, worker).slots > 0
    except REDIS_ERRORS:
        return False


class RollKeeper:
    """Calls the roll every two seconds, from a thread, and times an outage for all jobs at once."""

    def __init__(self, app: Celery, patience: float) -> None:
        self.latest = Roll()
        # Of the last workers seen, so that their cached reports outlast an outage.
        self.fingerprints: Collection[str] = ()
        self._app, self._patience = app, patience
        self._calling_since: float | None = None
        self._outage: tuple[float, str] | None = None
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._keep, name="roll", daemon=True)

    def start(self) -> None:
        if self._thread.ident is None:
            self._thread.start()

    def stop(self) -> None:
        self._stopped.set()

    def check(self) -> None:
        """Never blocks, so a frozen Redis is reported as soon as a dead one."""
        now, outage, calling_since = time.monotonic(), self._outage, self._calling_since
        if calling_since and now - calling_since > _OVERDUE_SECONDS:
            outage = (outage[0] if outage else calling_since, REDIS_DOWN)
        if outage and now - outage[0] > self._patience:
            raise WorkersAwayError(outage[1])

    def _keep(self) -> None:
        while not self._stopped.is_set():
            began = self._calling_since = time.monotonic()
            try:
                self.latest = call_roll(self._app)
            except Exception as error:
                self._note_outage(began, REDIS_DOWN, repr(error))
            else:
                if self.latest.slots:
                    self._outage, self.fingerprints = None, self.latest.fingerprints
                else:
                    self._note_outage(began, NO_WORKER, "none answered the roll call")
            self._calling_since = None
            self._stopped.wait(_PAUSE_SECONDS)

    def _note_outage(self, began: float, sentence: str, cause: str) -> None:
        since, earlier = self._outage or (began, None)
        if sentence != earlier:
            log.info("No worker can be reached: %s", cause)
        self._outage = since, sentence
