"""Notices when a server changes under the bot's settings."""

import asyncio

import discord
from discord.abc import GuildChannel
from discord.ext import commands

from bot.discord.client import GuesseloBot
from bot.features.servers.commands.settings import change_settings, settings_for
from bot.features.troubles.messages import troubles_of


class Watching(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.bot, self._review = bot, troubles_of(bot).review

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        for guild in self.bot.guilds:
            await self._review(guild)
            await asyncio.sleep(0)

    @commands.Cog.listener()
    async def on_settings_change(self, guild: int) -> None:
        await self._review(self.bot.get_guild(guild))

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: GuildChannel) -> None:
        await self._review(channel.guild)

    @commands.Cog.listener()
    async def on_guild_channel_update(self, before: GuildChannel, after: GuildChannel) -> None:
        if before.permissions_for(after.guild.me) != after.permissions_for(after.guild.me):
            await self._review(after.guild)

    @commands.Cog.listener()
    async def on_raw_thread_update(self, event: discord.RawThreadUpdateEvent) -> None:
        guild = self.bot.get_guild(event.guild_id)
        if event.thread_id in settings_for(self.bot, guild).posting_channels:
            await self._review(guild)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        guild = self.bot.get_guild(event.guild_id)
        settings = settings_for(self.bot, guild)
        if event.thread_id == settings.round_thread:
            await change_settings(self.bot, event.guild_id, None, round_thread=None)
        elif event.thread_id in settings.posting_channels:
            await self._review(guild)

    @commands.Cog.listener()
    async def on_guild_role_update(self, _before: discord.Role, after: discord.Role) -> None:
        await self._review(after.guild)

    @commands.Cog.listener()
    async def on_guild_role_delete(self, role: discord.Role) -> None:
        await self._review(role.guild)

    @commands.Cog.listener()
    async def on_member_update(self, _before: discord.Member, after: discord.Member) -> None:
        if after == after.guild.me:
            await self._review(after.guild)
