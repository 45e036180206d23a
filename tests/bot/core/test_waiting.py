import asyncio

import pytest

from bot.core.waiting import until_set


async def test_a_loop_stops_when_it_is_cancelled_just_as_it_is_woken():
    event = asyncio.Event()
    resting = asyncio.create_task(until_set(event, 60))
    await asyncio.sleep(0.01)
    event.set()
    resting.cancel()
    with pytest.raises(asyncio.CancelledError):
        await resting
