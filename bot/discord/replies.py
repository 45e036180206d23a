"""Gets one answer to a member, whatever Discord refuses on the way."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import discord

from bot.core.back_off import BackOff
from bot.discord.components import picture
from bot.discord.outages import FAILURES, is_outage
from bot.discord.permissions import lacking
from bot.discord.text import clip

if TYPE_CHECKING:
    from bot.discord.client import GuesseloBot


log = logging.getLogger(__name__)
_TOO_LARGE, _BAD_REQUEST = 413, 400
# About an hour in all. What is still unsent then stays stored for the next start.
_BACK_OFF, _MOST_ATTEMPTS = BackOff(0.5, 60), 90  # About an hour.
# Discord takes an acknowledgement for 3 seconds. discord.py would try for 25.
_ACKNOWLEDGE_SECONDS = 5
_HISTORY_SEARCHED = 100


@dataclass
class Address:
    """Enough to answer after a restart. `id` is the command's message or interaction."""

    id: int
    member: int
    guild: int | None
    channel: int
    token: str | None = None
    progress: int | None = None
    is_private: bool = False

    @classmethod
    def of(cls, source: discord.Message | discord.Interaction) -> "Address":
        if isinstance(source, discord.Message):
            guild = source.guild.id if source.guild else None
            return cls(source.id, source.author.id, guild, source.channel.id)
        return cls(source.id, source.user.id, source.guild_id, source.channel_id or 0, source.token)


@dataclass(frozen=True)
class Answer:
    text: str
    image: bytes | None = None
    alt_text: str = ""
    view: discord.ui.View | None = None

    def without_image(self, reason: str) -> "Answer":
        text = f"{self.text}\nThe card is missing. {reason}"
        return Answer(text, view=self.view) if self.image else self

    def files(self) -> list[discord.File]:
        return [picture(self.image, "guesselo.png", self.alt_text)] if self.image else []


class Reply:
    """One message, which shows the progress and then the answer."""

    def __init__(
        self, bot: "GuesseloBot", address: Address, *, may_be_posted: bool = False
    ) -> None:
        self.address = address
        self._bot = bot
        self._channel = bot.get_partial_messageable(address.channel, guild_id=address.guild)
        # Discord may have taken a post that we never heard back about.
        self._may_be_posted = may_be_posted
        self._acknowledging: list[asyncio.Task[None]] = []

    def acknowledge(self, interaction: discord.Interaction, *, ephemeral: bool) -> None:
        """The work does not wait for it. If it fails, the answer is posted or sent directly."""
        self.address.is_private = ephemeral

        async def defer() -> None:
            with suppress(*FAILURES):
                async with asyncio.timeout(_ACKNOWLEDGE_SECONDS):
                    await interaction.response.defer(ephemeral=ephemeral, thinking=True)

        self._acknowledging.append(asyncio.create_task(defer()))

    async def show_progress(self, text: str) -> None:
        await asyncio.gather(*self._acknowledging)
        with suppress(*FAILURES):
            if self.address.token or self.address.progress:
                await self._edit(Answer(text))
            else:
                await self._place(Answer(text))

    async def deliver(self, answer: Answer) -> bool:
        """False if Discord stayed out of reach."""
        await asyncio.gather(*self._acknowledging)
        for attempt in range(1, _MOST_ATTEMPTS + 1):
            try:
                await self._deliver(answer)
            except FAILURES as error:
                log.warning("Discord is not taking an answer just now: %r", error)
                await asyncio.sleep(_BACK_OFF.pause(attempt))
            else:
                return True
        return False

    async def _deliver(self, answer: Answer) -> None:
        if not self.address.token and (lack := self._lacking("attach_files")):
            answer = answer.without_image(lack)
        try:
            await self._place(answer)
        except discord.HTTPException as error:
            if is_outage(error):
                raise
            if answer.image:
                await self._deliver(answer.without_image("Discord refused it."))
            else:
                await self._last_resort(answer, error)

    async def _place(self, answer: Answer) -> None:
        if await self._edit(answer):
            return
        if self.address.is_private:
            direct = await self._bot.create_dm(discord.Object(self.address.member))
            self._channel = self._bot.get_partial_messageable(direct.id)
        elif self.address.token:  # In the channel, nothing else would say whose it is.
            answer = replace(answer, text=f"<@{self.address.member}> {answer.text}")
        is_unsure, self._may_be_posted = self._may_be_posted, True
        message = (is_unsure and await self._posted_before(answer)) or await self._post(answer)
        if is_unsure:  # For a repeated nonce too, Discord answers with the earlier message.
            await message.edit(**_changes(answer))
        replaced, self.address.progress = self.address.progress, message.id
        if replaced not in (None, message.id):
            with suppress(discord.HTTPException):
                await self._channel.get_partial_message(replaced).delete()

    async def _posted_before(self, answer: Answer) -> discord.Message | None:
        """For when its nonce has expired."""
        asked = discord.Object(self.address.id)
        with suppress(discord.Forbidden, discord.NotFound):
            async for each in self._channel.history(limit=_HISTORY_SEARCHED, after=asked):
                if each.author != self._bot.user or each.id <= asked.id:
                    continue
                if self.address.token and each.content == clip(answer.text).strip():
                    return each
                if each.reference and each.reference.message_id == asked.id:
                    return each
        return None

    async def _edit(self, answer: Answer) -> bool:
        """False if there is nothing to edit: no placeholder, a deleted one, or an expired token."""
        changes = _changes(answer)
        try:
            if self.address.token:
                await self._edit_response(changes)
            elif self.address.progress:
                await self._channel.get_partial_message(self.address.progress).edit(**changes)
            else:
                return False
        except discord.HTTPException as error:
            if is_outage(error) or (answer.image and error.status in (_TOO_LARGE, _BAD_REQUEST)):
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

    async def _post(self, answer: Answer) -> discord.Message:
        options: dict[str, Any] = {"view": answer.view}
        if not self.address.token and not self._lacking("read_message_history"):
            options["reference"] = discord.MessageReference(
                message_id=self.address.id,
                channel_id=self.address.channel,
                fail_if_not_exists=False,
            )
        # For a few minutes, Discord drops a second message with the same nonce.
        return await self._channel.send(
            clip(answer.text),
            files=answer.files(),
            nonce=f"a{self.address.progress or self.address.id}",
            suppress_embeds=True,
            **options,
        )

    async def _last_resort(self, answer: Answer, error: discord.HTTPException) -> None:
        lack = self._lacking()
        log.warning("Could not answer in channel %d: %s", self.address.channel, lack or error)
        with suppress(discord.HTTPException):
            direct = await self._bot.create_dm(discord.Object(self.address.member))
            await direct.send(lack or clip(answer.text), nonce=f"d{self.address.id}")

    def _lacking(self, *wanted: str) -> str | None:
        return lacking(self._bot.get_channel(self.address.channel), *wanted)


def _changes(answer: Answer) -> dict[str, Any]:
    return {
        "content": clip(answer.text),
        "attachments": answer.files(),
        "allowed_mentions": discord.AllowedMentions.none(),
        "view": answer.view,
    }
