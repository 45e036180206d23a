"""How a background loop rests."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress

from games.errors import ServiceError

log = logging.getLogger(__name__)
_SHORTEST_SLEEP = 0.05


async def until_set(event: asyncio.Event, at_most: float) -> None:
    # On Python 3.11, `wait_for` loses a cancellation that comes as the event is set.
    with suppress(TimeoutError):
        async with asyncio.timeout(at_most):
            await event.wait()


async def keep_working(
    work: Callable[[], Awaitable[float]],
    changed: asyncio.Event,
    under_way: Collection[asyncio.Task[None]],
    retry_seconds: float,
) -> None:
    """Repeats `work` after the pause that it returns, or sooner at a change.

    When cancelled, it also cancels the tasks that `work` has `under_way`.
    """
    try:
        while True:
            changed.clear()
            pause = retry_seconds
            try:
                pause = await work()
            except ServiceError as error:
                log.error("%s", error)
            except Exception:
                log.exception("%s failed.", work.__qualname__)
            await asyncio.sleep(_SHORTEST_SLEEP)
            await until_set(changed, pause - _SHORTEST_SLEEP)
    finally:
        tasks = list(under_way)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
