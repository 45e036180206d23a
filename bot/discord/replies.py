"""Gets one answer to a member, whatever Discord refuses on the way."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import aiohttp
import discord

from bot.back_off import BackOff
from bot.discord.access import lacking
from bot.discord.components import picture
from bot.discord.text import clip

if TYPE_CHECKING:
    from bot.discord.client import GuesseloBot

log = logging.getLogger(__name__)
_TOO_LARGE, _BAD_REQUEST = 413, 400
# About an hour in all. What is still unsent then stays stored for the next start.
_BACK_OFF, _MOST_ATTEMPTS = BackOff(0.5, 60), 90  # About an hour.
DISCONNECTED = (aiohttp.ClientError, OSError)


def is_outage(error: Exception) -> bool:
    """Whether the same request may well succeed later."""
    if isinstance(error, discord.HTTPException):
        return error.status >= 500 or error.status == 429
    return isinstance(error, DISCONNECTED)


@dataclass
class Address:
    """Enough to answer after a restart. `id` is the command's message or interaction."""

    id: int
    member: int
    guild: int | None
    channel: int
    token: str | None = None
    progress: int | None = None

    @classmethod
    def of(cls, source: discord.Message | discord.Interaction) -> "Address":
        if isinstance(source, discord.Message):
            guild = source.guild.id if source.guild else None
            return cls(source.id, source.author.id, guild, source.channel.id)
        return cls(source.id, source.user.id, source.guild_id, source.channel_id or 0, source.token)


@dataclass(frozen=True)
class Answer:
    text: str
    card: bytes | None = None
    alt_text: str = ""
    view: discord.ui.View | None = None

    def without_card(self, reason: str) -> "Answer":
        text = f"{self.text}\nThe card is missing. {reason}"
        return Answer(text, view=self.view) if self.card else self

    def files(self) -> list[discord.File]:
        return [picture(self.card, "guesselo.png", self.alt_text)] if self.card else []


class Reply:
    def __init__(self, bot: "GuesseloBot", address: Address) -> None:
        self.address = address
        self._bot = bot
        self._channel = bot.get_partial_messageable(address.channel, guild_id=address.guild)

    async def show_progress(self, text: str) -> None:
        with suppress(discord.HTTPException, *DISCONNECTED):
            if not await self._edit(Answer(text)) and not (
                self.address.token or self.address.progress
            ):
                self.address.progress = (await self._post(Answer(text), "p")).id

    async def deliver(self, answer: Answer) -> bool:
        """False if Discord stayed out of reach. The nonce makes trying again safe."""
        for attempt in range(1, _MOST_ATTEMPTS + 1):
            try:
                await self._deliver(answer)
            except (discord.HTTPException, *DISCONNECTED) as error:
                log.warning("Discord is not taking an answer just now: %r", error)
                await asyncio.sleep(_BACK_OFF.pause(attempt))
            else:
                return True
        return False

    async def _deliver(self, answer: Answer) -> None:
        if not self.address.token and (lack := self._lacking("attach_files")):
            answer = answer.without_card(lack)
        try:
            await self._place(answer)
        except discord.HTTPException as error:
            if is_outage(error):
                raise
            if answer.card:
                await self._deliver(answer.without_card("Discord refused it."))
            else:
                await self._last_resort(error)

    async def _place(self, answer: Answer) -> None:
        if await self._edit(answer):
            return
        await self._post(answer, "a")
        if self.address.progress:
            with suppress(discord.HTTPException):
                await self._channel.get_partial_message(self.address.progress).delete()

    async def _edit(self, answer: Answer) -> bool:
        """False if there is nothing to edit: no placeholder, a deleted one, or an expired token."""
        changes: dict[str, Any] = {
            "content": clip(answer.text),
            "attachments": answer.files(),
            "allowed_mentions": discord.AllowedMentions.none(),
            "view": answer.view,
        }
        try:
            if self.address.token:
                await self._edit_response(changes)
            elif self.address.progress:
                await self._channel.get_partial_message(self.address.progress).edit(**changes)
            else:
                return False
        except discord.HTTPException as error:
            if is_outage(error) or (answer.card and error.status in (_TOO_LARGE, _BAD_REQUEST)):
                raise
            return False
        return True

    async def _edit_response(self, changes: dict[str, Any]) -> None:
        """By its token alone, since after a restart there is no `Interaction` to ask."""
        route = discord.http.Route(
            "PATCH",
            "/webhooks/{webhook_id}/{webhook_token}/messages/@original",
            webhook_id=self._bot.application_id,
            webhook_token=self.address.token,
        )
        with discord.http.handle_message_parameters(**changes) as parameters:
            if parameters.files:
                await self._bot.http.request(
                    route, files=parameters.files, form=parameters.multipart
                )
            else:
                await self._bot.http.request(route, json=parameters.payload)

    async def _post(self, answer: Answer, purpose: str) -> discord.Message:
        options: dict[str, Any] = {"view": answer.view}
        if not self.address.token and not self._lacking("read_message_history"):
            options["reference"] = discord.MessageReference(
                message_id=self.address.id,
                channel_id=self.address.channel,
                fail_if_not_exists=False,
            )
        # Discord drops a second message with the same nonce, as after a crash or a retry.
        return await self._channel.send(
            clip(answer.text),
            files=answer.files(),
            nonce=f"{purpose}{self.address.id}",
            suppress_embeds=True,
            **options,
        )

    async def _last_resort(self, error: discord.HTTPException) -> None:
        lack = self._lacking()
        log.warning("Could not answer in channel %d: %s", self.address.channel, lack or error)
        if lack:
            with suppress(discord.HTTPException):
                direct = await self._bot.create_dm(discord.Object(self.address.member))
                await direct.send(lack)

    def _lacking(self, *wanted: str) -> str | None:
        return lacking(self._bot.get_channel(self.address.channel), *wanted)
