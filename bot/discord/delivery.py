"""What sending any of the outbox's posts takes: a turn, a nonce, and a look at earlier attempts."""

import asyncio
import hashlib
from contextlib import suppress
from typing import Any

import discord

from bot.discord.client import GuesseloBot
from bot.rounds.posts import Post

_HISTORY_SEARCHED = 100
_NONCE_LIMIT = 25
# discord.py would wait out any rate limit, however long, while other channels' posts queue.
_SEND_SECONDS = 120


class Delivery:
    """A subclass has a method for each kind of post that it sends."""

    def __init__(self, bot: GuesseloBot, post: Post, is_retry: bool) -> None:
        self._bot, self._app, self._post, self._is_retry = bot, bot.app, post, is_retry
        self._channel = bot.get_partial_messageable(post.channel, guild_id=post.guild)

    async def _turn(self) -> None:
        await self._app.outbox.pacer.turn(self._post.lane)

    async def _send(self, purpose: str, text: str, **parts: Any) -> discord.Message:
        """For a few minutes, Discord drops a second message with the same nonce."""
        name = f"{purpose}{self._post.subject}-{self._channel.id}"
        nonce = hashlib.sha256(name.encode()).hexdigest()[:_NONCE_LIMIT]
        async with asyncio.timeout(_SEND_SECONDS):
            message: discord.Message = await self._channel.send(text, nonce=nonce, **parts)
        await self._bot.troubles.note_taken(self._post.guild, self._channel.id)
        return message

    async def _sent_before(self, beginning: str, after: int = 0) -> discord.Message | None:
        """Our message from an earlier attempt, for when the nonce has expired."""
        if self._is_retry:
            await self._turn()
            with suppress(discord.Forbidden):
                async for message in self._channel.history(limit=_HISTORY_SEARCHED):
                    is_ours = message.author == self._bot.user and message.id > after
                    if is_ours and message.content.startswith(beginning):
                        return message
        return None
