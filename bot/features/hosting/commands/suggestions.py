"""What Discord offers while a setting is being typed."""

from contextlib import suppress

import discord
from discord.app_commands import Choice

from bot.discord.suggestions import choices
from bot.features.hosting.service.settings_input import WEEKDAYS, parse_time, zones_like
from games.errors import InputError


async def zones(_: discord.Interaction, typed: str) -> list[Choice[str]]:
    return choices(zones_like(typed))


async def times(_: discord.Interaction, typed: str) -> list[Choice[str]]:
    hours = ["off", *(f"{hour:02}:00" for hour in range(24))]
    found = [each for each in hours if typed.strip().lower() in each]
    with suppress(InputError):
        found.insert(0, f"{parse_time(typed):%H:%M}")
    return choices(dict.fromkeys(found))


async def weekly_slots(_: discord.Interaction, typed: str) -> list[Choice[str]]:
    return choices(["off", *(f"{day} 20:00 best of 5" for day in WEEKDAYS)], typed)
