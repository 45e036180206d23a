"""Spaces the outbox's requests, so that they stay within Discord's global rate limit."""

import asyncio
import heapq
import itertools
import time

from bot.core.posts import Lane

# Discord allows 50. The rest is left for answers to typed commands.
REQUESTS_A_SECOND = 40
# Lanes of one rank take turns, so that neither can starve the other.
_RANK = {Lane.LIVE: 0, Lane.LIVE_MANY: 0, Lane.LIVE_EDITS: 1, Lane.BULK: 1, Lane.BULK_EDITS: 2}


class Pacer:
    def __init__(self) -> None:
        self._line: list[tuple[int, int, asyncio.Future[None]]] = []
        self._tickets = itertools.count()
        self._free_at = 0.0
        self._timer: asyncio.TimerHandle | None = None

    async def turn(self, lane: Lane) -> None:
        """Returns when one request may go."""
        waiter = asyncio.get_running_loop().create_future()
        heapq.heappush(self._line, (_RANK[lane], next(self._tickets), waiter))
        self._plan()
        await waiter

    def _plan(self) -> None:
        if self._line and self._timer is None:
            pause = max(0, self._free_at - time.monotonic())
            self._timer = asyncio.get_running_loop().call_later(pause, self._release)

    def _release(self) -> None:
        self._timer = None
        *_, waiter = heapq.heappop(self._line)
        if not waiter.cancelled():
            waiter.set_result(None)
            # A timer that fires a little late is made up for; an idle spell is not.
            gap = 1 / REQUESTS_A_SECOND
            self._free_at = max(self._free_at, time.monotonic() - gap) + gap
        self._plan()
