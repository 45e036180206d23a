"""What Discord offers while a season's length is being typed."""

import discord
from discord.app_commands import Choice

from bot.discord.suggestions import choices


async def season_lengths(_: discord.Interaction, typed: str) -> list[Choice[str]]:
    return choices(["week", "2 weeks", "month", "3 months", "year", "off"], typed)
