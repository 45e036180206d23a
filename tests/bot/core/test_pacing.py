import asyncio
import time

from bot.core.pacing import Pacer
from bot.core.posts import Lane


async def test_a_live_post_goes_first_and_none_go_faster_than_discord_allows():
    pacer, order, began = Pacer(), [], time.monotonic()

    async def send(lane):
        await pacer.turn(lane)
        order.append(lane)

    await asyncio.gather(*map(send, [Lane.BULK_EDITS, *[Lane.BULK] * 20, Lane.LIVE]))
    assert (order[0], order[-1]) == (Lane.LIVE, Lane.BULK_EDITS)
    assert time.monotonic() - began >= 21 / 50
