"""What sending any of the outbox's posts takes: a turn, a nonce, and a look at earlier attempts."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import discord

from bot.core.posts import Post
from bot.discord import installs
from bot.discord.client import GuesseloBot
from bot.discord.outages import FAILURES, is_outage
from games.errors import InputError, ServiceError

_HISTORY_SEARCHED = 100
_NONCE_LIMIT = 25
# discord.py would wait out any rate limit, however long, while other channels' posts queue.
_SEND_SECONDS, _FOLLOW_UP_SECONDS = 120, 60
_TOO_MANY_OLD_EDITS = 30046


@dataclass(frozen=True)
class OnRefused:
    """A hook: Discord has shut the bot out of a channel, or kept it from moving a role."""

    call: Callable[["Delivery", int, discord.HTTPException], Awaitable[None]]


@dataclass(frozen=True)
class OnTaken:
    """A hook: Discord has taken a post in a channel, or the moving of a role."""

    call: Callable[["Delivery", int], Awaitable[None]]


async def deliver(bot: GuesseloBot, post: Post, is_retry: bool) -> None:
    send = next(each.posts[post.kind] for each in bot.app.features if post.kind in each.posts)
    delivery = Delivery(bot, post, is_retry)
    try:
        await send(delivery)
    except FAILURES as error:
        if is_outage(error) or getattr(error, "code", None) == _TOO_MANY_OLD_EDITS:
            raise ServiceError(f"Discord did not take it: {error!r}") from error
        if isinstance(error, discord.Forbidden | discord.NotFound):
            await delivery.note_refused(post.channel, error)
        raise InputError(f"Discord refused it: {error}") from error


class Delivery:
    def __init__(self, bot: GuesseloBot, post: Post, is_retry: bool) -> None:
        self.bot, self.app, self.post, self.is_retry = bot, bot.app, post, is_retry
        self.channel = bot.get_partial_messageable(post.channel, guild_id=post.guild)
        # Where the bot cannot post: the interaction to follow up instead.
        self.token: str | None = None

    async def turn(self) -> None:
        await self.app.outbox.pacer.turn(self.post.lane)

    async def send(self, purpose: str, text: str, **parts: Any) -> discord.Message:
        """For a few minutes, Discord drops a second message with the same nonce."""
        if self.token:
            async with asyncio.timeout(_FOLLOW_UP_SECONDS):
                sent = await installs.follow_up(self.bot, self.token, text, **parts)
            return discord.Message(state=self.bot._connection, channel=self.channel, data=sent)
        name = f"{purpose}{self.post.subject}-{self.channel.id}"
        nonce = hashlib.sha256(name.encode()).hexdigest()[:_NONCE_LIMIT]
        async with asyncio.timeout(_SEND_SECONDS):
            message: discord.Message = await self.channel.send(text, nonce=nonce, **parts)
        await self.note_taken(self.channel.id)
        return message

    async def sent_before(self, beginning: str, after: int = 0) -> discord.Message | None:
        """Our message from an earlier attempt, for when the nonce has expired."""
        # Where it cannot post it cannot read, so there a crash may repeat one message.
        if self.is_retry and not self.token:
            await self.turn()
            with suppress(discord.Forbidden):
                async for message in self.channel.history(limit=_HISTORY_SEARCHED):
                    is_ours = message.author == self.bot.user and message.id > after
                    if is_ours and message.content.startswith(beginning):
                        return message
        return None

    async def note_refused(self, channel_or_role: int, error: discord.HTTPException) -> None:
        for hook in self.app.features.hooks(OnRefused):
            await hook.call(self, channel_or_role, error)

    async def note_taken(self, channel_or_role: int) -> None:
        for hook in self.app.features.hooks(OnTaken):
            await hook.call(self, channel_or_role)
