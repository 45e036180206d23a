"""A command's context, whose replies ride out a short outage and still arrive once."""

import io
import secrets
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import discord
from discord.ext import commands

from bot.discord.outages import FAILURES, is_outage, patiently

if TYPE_CHECKING:
    from bot.discord.client import GuesseloBot  # noqa: F401


_UNKNOWN_INTERACTION, _ALREADY_ACKNOWLEDGED = 10062, 40060


class Context(commands.Context["GuesseloBot"]):
    async def send(self, content: str | None = None, **parts: Any) -> discord.Message:
        is_private = parts.pop("ephemeral", False)
        if not self.interaction:
            return await send_once(self.channel, content, **parts)
        is_first = not self.interaction.response.is_done()
        try:
            return await super().send(content, ephemeral=is_private, **_with_fresh_files(parts))
        except FAILURES as error:
            is_lost = getattr(error, "code", 0) in (_UNKNOWN_INTERACTION, _ALREADY_ACKNOWLEDGED)
            if not (is_first and (is_lost or is_outage(error))):
                raise
        # A response is taken only within 3 seconds, so it is too late for another try.
        with suppress(discord.NotFound):
            return await patiently(self.interaction.original_response)
        return await send_once(self.author if is_private else self.channel, content, **parts)

    async def show_typing(self) -> None:
        with suppress(*FAILURES):
            await self.channel.typing()


async def send_once(
    place: discord.abc.Messageable, content: str | None, **parts: Any
) -> discord.Message:
    nonce = secrets.token_hex(12)
    return await patiently(lambda: place.send(content, nonce=nonce, **_with_fresh_files(parts)))


def _with_fresh_files(parts: dict[str, Any]) -> dict[str, Any]:
    """A file can be sent only once."""

    def copy(file: discord.File) -> discord.File:
        file.reset()
        return discord.File(io.BytesIO(file.fp.read()), file.filename, description=file.description)

    fresh = dict(parts)
    if file := parts.get("file"):
        fresh["file"] = copy(file)
    if files := parts.get("files"):
        fresh["files"] = list(map(copy, files))
    return fresh
