"""The Celery app with the operator's settings: `celery -A bot worker`, `celery -A bot inspect`."""

import os
import sys
from functools import cache

from celery import Celery

from bot.core.settings import Settings, load_settings
from games.errors import InputError


def configured_app(settings: Settings) -> Celery:
    from workers.celery_worker import worker_app

    if settings.redis_url is None:
        raise InputError(
            "REDIS_URL is not set. A worker needs Redis; without it the bot scores by itself."
        )
    return worker_app(settings.redis_url, settings.scorer(engines=settings.guesselo_cores))


@cache
def __getattr__(name: str) -> Celery:
    """`app` is built when Celery's command asks for it, so that importing reads no settings."""
    if name != "app":
        raise AttributeError(name)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        return configured_app(load_settings())
    except InputError as error:
        sys.exit(str(error))
