"""A server's first minute: the welcome, and `setup`."""

from contextlib import suppress
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.core.storage.database import StorageError
from bot.discord import channels, components, permissions
from bot.discord.client import GuesseloBot
from bot.discord.context import Context
from bot.features.hosting.buttons import setup_panel
from bot.features.hosting.commands import suggestions
from bot.features.hosting.service import welcoming
from bot.features.hosting.service.settings_input import parse_time, parse_zone
from bot.features.servers.commands.settings import settings_for
from bot.features.servers.rules.words import is_off

_LATEST_WELCOME = 86400


class Welcoming(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.bot, self.app = bot, bot.app

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        channel = channels.channel_for(guild)
        with suppress(StorageError):
            await self.app.run(
                welcoming.welcome, guild.id, channel and channel.id, self.app.clock()
            )

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        """Discord does not say which servers added the bot while it was down."""
        for guild in self.bot.guilds:
            joined = guild.me and guild.me.joined_at
            if joined and 0 <= self.app.clock() - joined.timestamp() < _LATEST_WELCOME:
                await self.on_guild_join(guild)

    @commands.command(name="setup", aliases=["set-up"], extras={"works_anywhere": True})
    @commands.guild_only()
    async def setup(self, ctx: Context) -> None:
        permissions.check_manager(ctx.author)
        offer = components.view(setup_panel.SetupButton("Set up", primary=True))
        await ctx.send("Press for the set-up panel, which only you see.", view=offer)

    @app_commands.command(
        name="setup", description="Managers: choose the channel, daily time, zone and host role."
    )
    @app_commands.guild_only()
    @app_commands.describe(
        channel="Where the daily game is posted.",
        daily="The daily game's local time, such as 18:00, or “off”.",
        zone="The server's time zone. Type a city.",
        host_role="Who may host, besides members with Manage Server.",
    )
    @app_commands.autocomplete(daily=suggestions.times, zone=suggestions.zones)
    async def slash_setup(
        self,
        interaction: discord.Interaction[GuesseloBot],
        channel: discord.TextChannel | None = None,
        daily: str | None = None,
        zone: str | None = None,
        host_role: discord.Role | None = None,
    ) -> None:
        permissions.check_manager(interaction.user)
        settings = settings_for(self.bot, interaction.guild)
        changes: dict[str, Any] = {}
        if daily:
            changes["daily_time"] = None if is_off(daily) else parse_time(daily)
            changes["daily_channel"] = settings.daily_channel or interaction.channel_id
        if channel:
            changes |= setup_panel.moved_to(settings, channel.id)
        if zone:
            changes["time_zone"] = parse_zone(zone)
        if host_role:
            changes["host_role"] = host_role.id
        await setup_panel.change(interaction, **changes)
        await setup_panel.open_panel(interaction)
