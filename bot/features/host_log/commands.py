"""How a command says what its giver did."""

from contextlib import suppress

import discord

from bot.core.storage.database import StorageError
from bot.discord.client import GuesseloBot
from bot.features.host_log import service


async def log_deed(bot: GuesseloBot, member: discord.User | discord.Member, deed: str) -> None:
    """`deed` follows the member's name: "started a show"."""
    if isinstance(member, discord.Member):
        with suppress(StorageError):  # The deed is done, and must not be reported as failed.
            text = f"{member.mention} {deed}"
            await bot.app.run(service.note, member.guild.id, text, bot.app.clock())
