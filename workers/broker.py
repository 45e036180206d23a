"""What the Celery workers and their clients agree on."""

import ssl
from typing import Any

from celery import Celery
from celery.backends.redis import RedisBackend
from kombu.transport.redis import Channel

from workers import redis_deadline

TASK = "guesselo.run"
QUEUE = "guesselo"
ROLL_CALL = "roll_call"
JOB_LASTS_SECONDS = 300
# A job may use the engine's time twice over: for the evals and for the review.
_RUN_SECONDS = 150
# The broker has no option for its kind of connection.
Channel.connection_class = redis_deadline.Connection
Channel.connection_class_ssl = redis_deadline.SSLConnection


class PolledBackend(RedisBackend):  # type: ignore[misc]
    def on_task_call(self, producer: object, task_id: str) -> None:
        """The client subscribes by itself. Celery's way blocks the event loop when collected."""

    def _get_pool(self, **options: Any) -> Any:
        return redis_deadline.with_deadline(super()._get_pool(**options))


def celery_app(redis_url: str, socket_timeout: float = 10) -> Celery:
    backend = f"{__name__}:PolledBackend+{redis_url}"
    app = Celery("guesselo", broker=redis_url, backend=backend, set_as_current=False)
    app.conf.update(
        task_default_queue=QUEUE,
        task_acks_late=True,
        task_track_started=True,
        task_time_limit=_RUN_SECONDS,
        task_publish_retry=False,
        result_expires=JOB_LASTS_SECONDS,
        redis_socket_timeout=socket_timeout,
        redis_socket_connect_timeout=socket_timeout,
        # Take a job only with a free process. A prefetch count of 1 would do that too, but an
        # acknowledgement lost to a restart of Redis would then block the worker for ever.
        worker_disable_prefetch=True,
        worker_prefetch_multiplier=0,
        worker_lost_wait=1,
        worker_proc_alive_timeout=30,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={
            "visibility_timeout": _RUN_SECONDS + 20,
            "socket_connect_timeout": socket_timeout,
            "socket_timeout": socket_timeout,
            "max_retries": 0,
        },
    )
    if redis_url.startswith("rediss:"):
        # Left alone, the broker trusts any certificate and the result backend refuses to start.
        verified = {"ssl_cert_reqs": ssl.CERT_REQUIRED}
        app.conf.update(broker_use_ssl=verified, redis_backend_use_ssl=verified)
    return app
