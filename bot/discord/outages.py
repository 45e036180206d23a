"""Riding out a short outage of Discord's."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import aiohttp
import discord
from tenacity import AsyncRetrying, retry_if_exception, stop_after_delay

from bot.core.back_off import BackOff

DISCONNECTED = (aiohttp.ClientError, OSError)
FAILURES = (discord.HTTPException, *DISCONNECTED)
# Less than the few minutes for which Discord drops a repeated nonce.
_PATIENCE_SECONDS = 90
_BACK_OFF = BackOff(0.5, 8)
_R = TypeVar("_R")


def is_outage(error: BaseException) -> bool:
    """Whether the same request may well succeed later."""
    if isinstance(error, discord.HTTPException):
        return error.status >= 500 or error.status == 429
    return isinstance(error, DISCONNECTED)


async def patiently(request: Callable[[], Awaitable[_R]]) -> _R:
    """For a request that is safe to repeat: a read, an edit, or a post with a fixed nonce."""

    async def attempt() -> _R:  # tenacity awaits only what is declared async.
        return await request()

    retrying = AsyncRetrying(
        wait=_BACK_OFF.wait,
        stop=stop_after_delay(_PATIENCE_SECONDS),
        retry=retry_if_exception(is_outage),
        reraise=True,
    )
    return await retrying(attempt)
