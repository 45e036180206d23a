"""A command's context, whose replies ride out a short outage and still arrive once."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import discord
from discord.ext import commands

from bot.discord import responding
from bot.discord.outages import FAILURES, patiently
from bot.discord.responding import send_once, with_fresh_files

if TYPE_CHECKING:
    from bot.discord.client import GuesseloBot  # noqa: F401


class Context(commands.Context["GuesseloBot"]):
    _is_awaited = False

    async def defer(self, *, ephemeral: bool = False) -> None:
        if self.interaction:
            await responding.defer(self.interaction, ephemeral=ephemeral, thinking=True)
            self._is_awaited = True

    async def send(self, content: str | None = None, **parts: Any) -> discord.Message:
        is_private = parts.pop("ephemeral", False)
        if not self.interaction:
            return await send_once(self.channel, content, **parts)
        is_first = not self.interaction.response.is_done()
        is_awaited, self._is_awaited = self._is_awaited, False
        try:
            if not responding.is_unsure(self.interaction):
                return await super().send(content, ephemeral=is_private, **with_fresh_files(parts))
        except FAILURES as error:
            if not ((is_first or is_awaited) and responding.is_lost(error)):
                raise
        if is_awaited:
            files = [parts["file"]] if "file" in parts else parts.get("files", [])
            answer = {"content": content, "attachments": files, "view": parts.get("view")}
            return await responding.fill(self.interaction, **answer)
        # A response is taken only within 3 seconds, so it is too late for another try.
        if not responding.is_unsure(self.interaction):
            with suppress(discord.NotFound):
                return await patiently(self.interaction.original_response)
        return await send_once(self.author if is_private else self.channel, content, **parts)

    async def show_typing(self) -> None:
        with suppress(*FAILURES):
            await self.channel.typing()
