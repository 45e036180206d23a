"""Brings a channel in line with a round's state. Any step may be repeated after a crash."""

import asyncio
import logging
from contextlib import suppress
from typing import TYPE_CHECKING

import discord

from bot.discord import round_messages
from bot.rounds import dispatcher, rules
from bot.rounds.records import Round, count_guesses, report_of
from bot.rounds.results import result_of
from bot.storage import guilds

if TYPE_CHECKING:
    from bot.discord.client import GuesseloBot

log = logging.getLogger(__name__)
_PINGS_A_MESSAGE = 80
_HISTORY_SEARCHED = 50


class Announcer:
    def __init__(self, bot: "GuesseloBot", round_: Round, channel: int) -> None:
        self._bot, self._round, self._database = bot, round_, bot.app.database
        self._channel = bot.get_partial_messageable(channel, guild_id=round_.guild)

    async def announce(self) -> None:
        round_ = self._round
        try:
            if round_.state == "open" and round_.message is None:
                await self._open()
            elif round_.message:
                await self._update(round_.message)
            if round_.state == "revealed" and round_.shown != "revealed":
                await self._reveal()
        except (discord.NotFound, discord.Forbidden) as error:
            log.warning(
                "Round %d cannot be posted in channel %s: %s", round_.id, round_.channel, error
            )
            if round_.state == "open" and round_.message is None and round_.kind != "show":
                await self._database.run(rules.end_series, round_.series)

    async def _open(self) -> None:
        round_ = self._round
        report = await self._database.run(report_of, round_)
        replay = await asyncio.to_thread(round_messages.replay_file, round_, report)
        message = await self._posted(replay.filename) or await self._channel.send(
            round_messages.status(round_, report, 0),
            file=replay,
            view=round_messages.buttons(round_),
            nonce=self._nonce("o"),
        )
        await self._database.run(dispatcher.note_message, round_.id, message.id)
        if round_.kind == "daily":
            await self._ping()

    async def _ping(self) -> None:
        members = await self._database.run(guilds.flagged, self._round.guild, "ping")
        for start in range(0, len(members), _PINGS_A_MESSAGE):
            batch = members[start : start + _PINGS_A_MESSAGE]
            await self._channel.send(
                "The daily game is up. " + " ".join(f"<@{member}>" for member in batch),
                allowed_mentions=discord.AllowedMentions(users=list(map(discord.Object, batch))),
            )

    async def _update(self, message: int) -> None:
        round_ = self._round
        report = await self._database.run(report_of, round_)
        guesses = await self._database.run(count_guesses, round_.id, "discord")
        try:
            await self._channel.get_partial_message(message).edit(
                content=round_messages.status(round_, report, guesses),
                view=round_messages.buttons(round_),
            )
        except discord.HTTPException as error:
            # A deleted message, or one in an archived thread, blocks nothing.
            if error.status not in (400, 403, 404):
                raise

    async def _reveal(self) -> None:
        round_ = self._round
        if await self._posted(round_messages.reveal_name(round_)):
            return
        result = await self._database.run(result_of, round_)
        url = self._bot.app.settings.lichess_url
        message = await asyncio.to_thread(round_messages.reveal_message, result, url)
        try:
            await self._channel.send(**message, nonce=self._nonce("r"))
        except discord.HTTPException as error:
            if error.status not in (400, 403, 413):
                raise
            del message["files"]  # The words alone still tell the result.
            await self._channel.send(**message, nonce=self._nonce("r"))

    async def _posted(self, filename: str) -> discord.Message | None:
        """Our message from an earlier attempt. A nonce only guards a few minutes."""
        if self._round.attempts > 1:
            with suppress(discord.Forbidden, discord.NotFound):
                async for message in self._channel.history(limit=_HISTORY_SEARCHED):
                    names = [each.filename for each in message.attachments]
                    if message.author == self._bot.user and filename in names:
                        return message
        return None

    def _nonce(self, purpose: str) -> str:
        return f"{purpose}{self._round.id}-{self._channel.id % 10**10}"


async def announce(bot: "GuesseloBot", round_: Round) -> None:
    if round_.channel:
        await Announcer(bot, round_, round_.channel).announce()
