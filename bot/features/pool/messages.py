"""Tells a member at once when their game has to wait for the pool."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

import discord

from bot.core.app import App
from bot.discord.outages import FAILURES
from bot.features.pool.service.pool_stocker import PoolStocker

_R = TypeVar("_R")
Say = Callable[[str], Awaitable[object]]
GETTING_READY = "I am getting games ready, which takes under a minute as a rule."


async def with_a_game(app: App, start: Callable[[], Awaitable[_R]], say: Say) -> _R:
    async def tell() -> None:
        with suppress(*FAILURES):  # The game matters more.
            await say(GETTING_READY)

    return await app.part(PoolStocker).with_a_game(start, tell)


def in_reply(interaction: discord.Interaction) -> Say:
    """In place of "thinking", until the game takes that place."""
    return lambda text: interaction.edit_original_response(content=text)
