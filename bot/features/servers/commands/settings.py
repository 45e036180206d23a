"""Every server's settings, kept in memory, since each message needs them."""

from contextlib import suppress
from typing import Any

import discord
from discord.ext import commands

from bot.core.storage.database import StorageError
from bot.discord.client import GuesseloBot
from bot.features.servers import service
from bot.features.servers.rules.settings import GuildSettings
from games.game import Site


class KnownSettings(dict[int, GuildSettings]):
    pass


class Membership(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.app, self._known = bot.app, bot.app.part(KnownSettings)

    async def cog_load(self) -> None:
        self._known.update(await self.app.run(service.all_settings))

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        with suppress(StorageError):
            self._known[guild.id] = await self.app.run(service.note_joined, guild.id)


def settings_for(bot: GuesseloBot, guild: discord.Guild | None) -> GuildSettings:
    return bot.app.part(KnownSettings).get(guild.id if guild else 0) or GuildSettings()


def prefix_in(bot: GuesseloBot, guild: discord.Guild | None) -> str:
    return settings_for(bot, guild).prefix


def scale_in(bot: GuesseloBot, guild: int | None) -> Site | None:
    return settings_for(bot, bot.get_guild(guild or 0)).scale


async def change_settings(
    bot: GuesseloBot, guild: int, manager: int | None, **changes: Any
) -> GuildSettings:
    app = bot.app
    settings = await app.run(service.change_settings, guild, manager, app.clock(), **changes)
    app.part(KnownSettings)[guild] = settings
    bot.dispatch("settings_change", guild)
    return settings
