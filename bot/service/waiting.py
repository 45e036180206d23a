"""How a background loop rests."""

import asyncio
from contextlib import suppress


async def until_set(event: asyncio.Event, at_most: float) -> None:
    # On Python 3.11, `wait_for` loses a cancellation that comes as the event is set.
    with suppress(TimeoutError):
        async with asyncio.timeout(at_most):
            await event.wait()
