"""Finds what stands in the way of a server's settings, and keeps what its hosts have been told."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import discord
from discord.ext import commands

from bot.core.storage.database import StorageError
from bot.discord import permissions, roles
from bot.discord.client import GuesseloBot
from bot.discord.errors import TWO_FACTOR, needs_two_factor
from bot.discord.outages import FAILURES
from bot.features.host_log import service as host_log
from bot.features.servers.commands import access
from bot.features.servers.commands.settings import settings_for
from bot.features.servers.rules.settings import GuildSettings
from bot.features.troubles import service
from bot.features.troubles.service import Trouble


class Troubles(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self._bot, self._app = bot, bot.app
        self._known: dict[int, dict[int, Trouble]] = {}

    async def cog_load(self) -> None:
        self._known = await self._app.run(service.everywhere)

    def sentences(self, guild: discord.Guild) -> list[str]:
        """Without asking Discord, for a reply that cannot wait."""
        settings = settings_for(self._bot, guild)
        in_use = (*settings.posting_channels, settings.champion_role)
        unseen = {
            subject: trouble.sentence
            for subject, trouble in self._known.get(guild.id, {}).items()
            if subject in in_use and (trouble.refused or subject in _unlisted(guild, settings))
        }
        return list((unseen | _plain_to_see(guild, settings)).values())

    async def review(self, guild: discord.Guild | None) -> None:
        """Call it when a channel, a role or a setting may have changed."""
        if guild is None or guild.unavailable or guild.me is None:
            return
        # In an outage nothing is known. The next change, refusal or start reviews it again.
        with suppress(*FAILURES):
            unlisted = _unlisted(guild, settings_for(self._bot, guild))
            asked = {channel: await _ask_about(guild, channel) for channel in unlisted}
            settings = settings_for(self._bot, guild)
            found = _plain_to_see(guild, settings) | {
                channel: _stopping(settings, channel, cause)
                for channel, cause in asked.items()
                if cause and channel in settings.posting_channels
            }
            if found or self._known.get(guild.id):
                await self._note(service.review, guild.id, found)

    async def note_post_refused(
        self, guild_id: int, channel: int, error: discord.HTTPException
    ) -> None:
        guild = self._bot.get_guild(guild_id)
        await self.review(guild)
        if channel in (settings := settings_for(self._bot, guild)).posting_channels:
            cause = f"Discord refuses my posts in <#{channel}> ({error.text})."
            sentence = _stopping(settings, channel, cause)
            await self._note(service.note_refused, guild_id, channel, sentence)
        elif settings.log_channel and channel != guild_id:
            cause = (
                permissions.lacking(self._bot.get_channel(channel), "attach_files") or error.text
            )
            text = f"⚠️ Discord refused my post in <#{channel}>. {cause}"
            await self._app.run(host_log.note, guild_id, text, self._app.clock())

    async def note_role_refused(self, guild_id: int, role: int, error: discord.Forbidden) -> None:
        await self.review(self._bot.get_guild(guild_id))
        cause = TWO_FACTOR if needs_two_factor(error) else f"Discord refused ({error.text})."
        sentence = (
            f"I could not move the champion role. {cause} "
            "Once that is mended, set `/settings champion-role` again."
        )
        await self._note(service.note_refused, guild_id, role, sentence)

    async def note_taken(self, guild: int, subject: int) -> None:
        if subject in self._known.get(guild, ()):
            await self._note(service.note_taken, guild, subject)

    async def _note(
        self, change: Callable[..., dict[int, Trouble]], guild: int, *details: Any
    ) -> None:
        with suppress(StorageError):
            self._known[guild] = await self._app.run(change, guild, *details, self._app.clock())


def troubles_of(bot: GuesseloBot) -> Troubles:
    return next(each for each in bot.cogs.values() if isinstance(each, Troubles))


def _plain_to_see(guild: discord.Guild, settings: GuildSettings) -> dict[int, str]:
    found = {
        channel: _stopping(settings, channel, lack)
        for channel in settings.posting_channels
        if (lack := permissions.lacking(guild.get_channel_or_thread(channel), "attach_files"))
    }
    if settings.channels and not access.allowed_channels(settings, guild):
        found[guild.id] = access.NO_CHANNEL_LEFT
    if (role := settings.champion_role) and (why := roles.why_cannot_give(guild, role)):
        found[role] = why
    return found


def _unlisted(guild: discord.Guild, settings: GuildSettings) -> list[int]:
    """Deleted, or a thread that Discord has archived."""
    return [each for each in settings.posting_channels if not guild.get_channel_or_thread(each)]


async def _ask_about(guild: discord.Guild, channel: int) -> str | None:
    try:
        return permissions.lacking(await guild.fetch_channel(channel), "attach_files")
    except discord.NotFound:
        return "The channel has been deleted. A manager can choose another with `/settings`."
    except discord.Forbidden:
        return permissions.asking_for(["View Channel"], channel, in_thread=True)


def _stopping(settings: GuildSettings, channel: int, cause: str) -> str:
    posts = " or ".join(f"the {each}" for each in settings.posting_channels[channel])
    return f"I cannot post {posts}. {cause}"
