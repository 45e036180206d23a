"""Delivers the outbox's posts to Discord. Any of them may be tried again after a crash."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

import discord

from bot.discord import (
    duel_buttons,
    duel_messages,
    installs,
    reveal_buttons,
    reveal_messages,
    round_buttons,
    round_messages,
    server_posts,
)
from bot.discord.client import GuesseloBot
from bot.discord.delivery import Delivery
from bot.discord.outages import FAILURES, is_outage
from bot.discord.server_posts import ServerDelivery
from bot.rounds.duels import Duel
from bot.rounds.posts import Post, PostKind
from bot.rounds.state import State
from bot.service import boards, daily, duels, rounds
from games.errors import InputError, ServiceError

_PINGS_A_MESSAGE = 80
_TOO_MANY_OLD_EDITS = 30046
# discord.py would wait out any rate limit, however long, while other channels' posts queue.
_EDIT_SECONDS, _FOLLOW_UP_SECONDS = 10, 60
# A round's message may promise a deadline that is this much too early.
_DEADLINE_SLACK = 2


async def deliver(bot: GuesseloBot, post: Post, is_retry: bool) -> None:
    try:
        if post.kind in server_posts.DELIVERIES:
            await server_posts.DELIVERIES[post.kind](ServerDelivery(bot, post, is_retry))
        else:
            await _DELIVERIES[post.kind](_Delivery(bot, post, is_retry))
    except FAILURES as error:
        if is_outage(error) or getattr(error, "code", None) == _TOO_MANY_OLD_EDITS:
            raise ServiceError(f"Discord did not take it: {error!r}") from error
        if isinstance(error, discord.Forbidden | discord.NotFound):
            await _note_shut_out(bot, post, error)
        raise InputError(f"Discord refused it: {error}") from error


async def _note_shut_out(bot: GuesseloBot, post: Post, error: discord.HTTPException) -> None:
    if post.kind in (PostKind.OPENING, PostKind.REVEAL):
        await bot.app.run(daily.note_interrupted, post.subject)
    if post.kind is not PostKind.REFRESH:  # That fails for a deleted message too.
        await bot.troubles.note_post_refused(post.guild, post.channel, error)


class _Delivery(Delivery):
    _duel: Duel | None = None

    async def opening(self) -> None:
        app = self._app
        view = await app.run(rounds.view, self._post.subject)
        round_, self._duel = view.round, view.duel
        if round_.message:
            return
        if earlier := await self._sent_before(round_messages.question(round_)):
            await app.run(rounds.note_posted, round_.id, earlier.id, app.clock(), stale=True)
            return
        if round_.state is State.CANCELLED:
            return
        replay = await round_messages.replay(app.pictures, view)
        await self._turn()
        sent_at = app.clock()
        message = await self._send(
            "o",
            round_messages.status(replace(view, round=round_.seen_at(sent_at))),
            file=replay.file(),
            view=round_buttons.under_opening(view),
            allowed_mentions=_calling(view.duel if round_.position == 1 else None),
        )
        # On a retry, Discord may have answered with the message of an earlier attempt.
        is_stale = self._is_retry or app.clock() - sent_at > _DEADLINE_SLACK
        seen = app.clock() if is_stale else sent_at
        await app.run(rounds.note_posted, round_.id, message.id, seen, stale=is_stale)

    async def ping(self) -> None:
        round_ = await self._app.run(rounds.load, self._post.subject)
        members = await self._app.run(daily.members_to_ping, round_.guild)
        for start in range(0, len(members) * (round_.state is State.OPEN), _PINGS_A_MESSAGE):
            batch = members[start : start + _PINGS_A_MESSAGE]
            text = "The daily game is up. " + " ".join(f"<@{member}>" for member in batch)
            if not await self._sent_before(text, after=round_.message or 0):
                await self._turn()
                mentions = discord.AllowedMentions(users=list(map(discord.Object, batch)))
                await self._send(f"p{start // _PINGS_A_MESSAGE}-", text, allowed_mentions=mentions)

    async def refresh(self) -> None:
        await self._turn()
        view = await self._app.run(rounds.view, self._post.subject)
        if view.round.message and not (view.duel and view.duel.token):
            async with asyncio.timeout(_EDIT_SECONDS):
                await self._channel.get_partial_message(view.round.message).edit(
                    content=round_messages.status(view),
                    view=round_buttons.under_opening(view),
                )

    async def reveal(self) -> None:
        app = self._app
        result, report = await app.run(boards.result_of, self._post.subject)
        self._duel = result.rivalry.duel if result.rivalry else None
        if await self._sent_before(reveal_messages.heading(result.round)):
            return
        text = reveal_messages.text(result, report, app.settings.lichess_url)
        buttons = reveal_buttons.under_reveal(result)
        pictures = await reveal_messages.pictures(app.pictures, result, report)
        await self._turn()
        try:
            await self._send("r", text, files=[each.file() for each in pictures], view=buttons)
        except discord.HTTPException as error:
            if error.status not in (400, 403, 413):
                raise
            await self._turn()
            await self._send("r", text, view=buttons)  # The words alone still tell the result.

    async def series_ending(self) -> None:
        result = await self._app.run(boards.series_at, self._post.subject)
        if not await self._sent_before(reveal_messages.early_ending_heading(result.round)):
            await self._turn()
            await self._send("e", reveal_messages.early_ending(result))

    async def duel_ending(self) -> None:
        rivalry = await self._app.run(duels.rivalry, self._post.subject)
        duel = self._duel = rivalry.duel
        if not await self._sent_before(duel_messages.ending_heading(duel)):
            await self._turn()
            await self._send(
                "d", duel_messages.ending(rivalry), view=duel_buttons.under_ending(duel)
            )

    async def _send(self, purpose: str, text: str, **parts: Any) -> discord.Message:
        """Where the bot cannot post, a duel goes on in follow-ups to its players' presses."""
        if not (self._duel and self._duel.token):
            return await super()._send(purpose, text, **parts)
        async with asyncio.timeout(_FOLLOW_UP_SECONDS):
            sent = await installs.follow_up(self._bot, self._duel.token, text, **parts)
        return discord.Message(state=self._bot._connection, channel=self._channel, data=sent)

    async def _sent_before(self, beginning: str, after: int = 0) -> discord.Message | None:
        """Nor can it read such a channel, so there a crash may repeat one message."""
        if self._duel and self._duel.token:
            return None
        return await super()._sent_before(beginning, after)


def _calling(duel: Duel | None) -> discord.AllowedMentions:
    """The challenger may have looked away while waiting for an answer."""
    users = [discord.Object(duel.challenger.member)] if duel else []
    return discord.AllowedMentions(everyone=False, roles=False, users=users or False)


_DELIVERIES: dict[PostKind, Callable[[_Delivery], Awaitable[None]]] = {
    PostKind.OPENING: _Delivery.opening,
    PostKind.PING: _Delivery.ping,
    PostKind.REFRESH: _Delivery.refresh,
    PostKind.REVEAL: _Delivery.reveal,
    PostKind.SERIES_ENDING: _Delivery.series_ending,
    PostKind.DUEL_ENDING: _Delivery.duel_ending,
}
