"""What the commands that score games share."""

import sys
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, closing, suppress

from bot.core import words
from bot.core.finding import Finder
from bot.core.job_queue import workers_for
from bot.core.settings import load_settings
from bot.core.storage.cache import Cache
from bot.core.storage.database import Database, awaits_upgrade
from games.errors import InputError
from workers.jobs import Workers


@asynccontextmanager
async def services() -> AsyncIterator[tuple[Finder, Workers]]:
    settings = load_settings()
    with ExitStack() as stack:
        database = None
        with suppress(InputError):  # It only holds a cache here.
            if not awaits_upgrade(settings.database):
                database = stack.enter_context(closing(Database(settings.database)))
        finder = Finder(settings, Cache(database), naming="--user NAME")
        stack.callback(finder.close)
        workers = workers_for(settings)
        try:
            yield finder, workers
        finally:
            await workers.close()


def aside(sentence: str) -> None:
    print(words.printable(sentence), file=sys.stderr)
