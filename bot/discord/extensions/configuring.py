"""A server's settings."""

import asyncio
import re
import zoneinfo
from datetime import time
from functools import cache
from typing import Any, Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord import access
from bot.discord.client import GuesseloBot
from bot.discord.context import Context, guild_id
from bot.discord.errors import RefusedError
from bot.discord.text import escape
from bot.rounds.guild import GuildSettings
from bot.rounds.options import Options
from bot.service import guilds
from bot.service.round_input import checked, parse_length
from games.errors import InputError
from games.game import SITE_NAMES

_MOST_CHANNELS = 25


class Configuring(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.bot, self.app = bot, bot.app

    async def cog_load(self) -> None:
        await asyncio.to_thread(_zones)

    @commands.hybrid_group(fallback="show", description="This server's settings.")
    @commands.guild_only()
    async def settings(self, ctx: Context) -> None:
        if ctx.view.read_rest().strip():
            raise InputError(
                "Choose channels, host-role, prefix, time-zone, round-length, scale or daily."
            )
        await ctx.send(_described(self.bot.settings_for(ctx.guild)), ephemeral=True)

    @settings.command(description="The channels where I answer.")
    @app_commands.describe(channels="One or more #channels, or “all”.")
    async def channels(self, ctx: Context, *, channels: str) -> None:
        convert = commands.GuildChannelConverter().convert
        words = [] if channels.lower() == "all" else re.findall(r"<#\d+>|[^\s,#<]+", channels)
        chosen = [(await convert(ctx, word)).id for word in words[:_MOST_CHANNELS]]
        await self._change(ctx, channels=tuple(dict.fromkeys(chosen)))

    @settings.command(
        name="host-role", description="The role that may host. Leave it out for none."
    )
    async def host_role(self, ctx: Context, *, role: discord.Role = None) -> None:  # type: ignore[assignment]
        await self._change(ctx, host_role=role.id if role else None)

    @settings.command(description="What starts a typed command.")
    async def prefix(self, ctx: Context, prefix: str) -> None:
        if not re.fullmatch(r"[!-~]{1,5}", prefix) or prefix[0] in "/@#<" or prefix[-1].isalnum():
            raise InputError("A prefix is 1 to 5 characters and ends in a symbol, such as ! or g?.")
        await self._change(ctx, prefix=prefix)

    @settings.command(name="time-zone", description="For the daily game and the weekly board.")
    @app_commands.describe(zone="Such as Europe/Berlin.")
    async def time_zone(self, ctx: Context, *, zone: str) -> None:
        wanted = zone.strip().lower().replace(" ", "_")
        cities = [name for key, name in _zones().items() if key.rpartition("/")[2] == wanted]
        found = _zones().get(wanted) or (cities[0] if len(cities) == 1 else None)
        if not found:
            raise InputError("I do not know that time zone. Use a name such as Europe/Berlin.")
        await self._change(ctx, time_zone=found)

    @time_zone.autocomplete("zone")
    async def _suggest_zones(
        self, _: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        wanted = typed.lower().replace(" ", "_")
        names = [name for key, name in _zones().items() if wanted in key]
        return [app_commands.Choice(name=name, value=name) for name in names[:25]]

    @settings.command(name="round-length", description="How long guessing stays open.")
    @app_commands.describe(length="Such as 90s or 5m.")
    async def round_length(self, ctx: Context, *, length: str) -> None:
        options = checked(Options(seconds=parse_length(length)))
        await self._change(ctx, round_seconds=options.seconds)

    @settings.command(description="Whose rating scale to use.")
    @app_commands.describe(scale="“own” is each game's own site.")
    async def scale(self, ctx: Context, scale: Literal["own", "lichess", "chesscom"]) -> None:
        await self._change(ctx, scale=None if scale == "own" else scale)

    @settings.command(name="daily", description="Post a daily game in this channel.")
    @app_commands.describe(at="A local time such as 18:00, or “off”.")
    async def daily_game(self, ctx: Context, *, at: str) -> None:
        if at.lower() == "off":
            await self._change(ctx, daily_time=None, daily_channel=None)
            return
        access.check_can_post(ctx.channel)
        await self._change(ctx, daily_time=_parse_time(at), daily_channel=ctx.channel.id)

    async def _change(self, ctx: Context, **changes: Any) -> None:
        guild = guild_id(ctx)
        if not access.is_manager(ctx.author):
            raise RefusedError("Changing settings takes the Manage Server permission.")
        settings = self.bot.guild_settings[guild] = await self.app.run(
            guilds.change_settings, guild, ctx.author.id, self.app.clock(), **changes
        )
        await ctx.send(f"Saved.\n{_described(settings)}", ephemeral=True)


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in sorted(zoneinfo.available_timezones() - {"localtime"})}


def _parse_time(text: str) -> time:
    found = re.fullmatch(r"(\d\d?)(?:[:.h]([0-5]\d))?\s*(?:([ap])m)?", text.strip().lower())
    if not found or int(found[1]) > (12 if found[3] else 23):
        raise InputError("Write the time as 18:00 or 6pm, or write off.")
    hour = int(found[1]) % 12 + 12 * (found[3] == "p") if found[3] else int(found[1])
    return time(hour, int(found[2] or 0))


def _described(settings: GuildSettings) -> str:
    when = settings.daily_time
    values = {
        "Channels": ", ".join(f"<#{each}>" for each in settings.channels) or "all",
        "Host role": f"<@&{settings.host_role}>"
        if settings.host_role
        else "none (Manage Server only)",
        "Prefix": escape(settings.prefix),
        "Time zone": escape(settings.time_zone),
        "Round length": f"{settings.round_seconds} seconds",
        "Scale": SITE_NAMES[settings.scale] if settings.scale else "each game's own site",
        "Daily game": f"{when:%H:%M} in <#{settings.daily_channel}>" if when else "off",
    }
    return "\n".join(f"**{name}:** {value}" for name, value in values.items())


async def setup(bot: GuesseloBot) -> None:
    await bot.add_cog(Configuring(bot))
