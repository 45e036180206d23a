"""What the Celery worker and its clients agree on.

Celery carries a job to a worker. Its redelivery is slow when a whole worker dies and unbounded
when a job kills its process, so the client redelivers: it watches the job's pulse in Redis.
"""

from dataclasses import dataclass

from celery import Celery

TASK = "guesselo.run"
QUEUE = "guesselo"
# A sorted set of "<slots>:<worker>", each scored by the Redis time at which it counts as gone.
WORKERS_KEY = "guesselo:workers"
PULSE_SECONDS = 1
PULSE_LASTS_SECONDS = 6
JOB_LASTS_SECONDS = 300


@dataclass(frozen=True)
class JobKeys:
    id: str

    @property
    def starts(self) -> str:
        """How often a worker has started the job. It exists while the client waits."""
        return f"guesselo:job:{self.id}:starts"

    @property
    def pulse(self) -> str:
        return f"guesselo:job:{self.id}:pulse"

    @property
    def reply(self) -> str:
        return f"guesselo:job:{self.id}:reply"


def celery_app(redis_url: str) -> Celery:
    app = Celery("guesselo", broker=redis_url, set_as_current=False)
    app.conf.update(
        task_default_queue=QUEUE,
        task_ignore_result=True,
        task_time_limit=100,
        task_publish_retry=False,
        # Take a job only with a free process. A prefetch count of 1 would do that too, but an
        # acknowledgement lost to a restart of Redis would then block the worker for ever.
        worker_disable_prefetch=True,
        worker_prefetch_multiplier=0,
        worker_hijack_root_logger=False,
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={
            "visibility_timeout": 120,
            "socket_connect_timeout": 3,
            "socket_timeout": 10,
            "max_retries": 1,
        },
    )
    return app
