"""What a server's settings let its members do, and where."""

from typing import Any

import discord

from bot.discord.client import GuesseloBot
from bot.discord.context import Context
from bot.discord.errors import RefusedError
from bot.discord.permissions import is_manager
from bot.features.servers.commands.settings import settings_for
from bot.features.servers.rules.settings import GuildSettings

NO_CHANNEL_LEFT = (
    "Every channel that I may answer in has been deleted. A manager can choose others with "
    "`/settings channels`."
)


def allowed_channels(settings: GuildSettings, guild: discord.Guild) -> list[int]:
    """Those that still exist."""
    return [each for each in settings.channels if guild.get_channel(each)]


def check_place(bot: GuesseloBot, guild: discord.Guild, channel: Any) -> None:
    settings = settings_for(bot, guild)
    here = {channel.id, getattr(channel, "parent_id", channel.id)}
    series, thread = settings.weekly_series, settings.round_thread
    in_use = {settings.daily_channel, settings.log_channel, thread, series and series.channel}
    if settings.channels and not here & {*settings.channels, *in_use}:
        allowed = ", ".join(f"<#{each}>" for each in allowed_channels(settings, channel.guild))
        raise RefusedError(f"In this server I answer in {allowed}." if allowed else NO_CHANNEL_LEFT)


def is_host(settings: GuildSettings, user: discord.User | discord.Member) -> bool:
    return is_manager(user) or _has_role(user, settings.host_role)


def starters(settings: GuildSettings) -> str:
    if not settings.hosts_start:
        return "anyone"
    return f"hosts and <@&{settings.starter_role}>" if settings.starter_role else "hosts"


def check_may_start(settings: GuildSettings, user: discord.User | discord.Member) -> None:
    is_trusted = is_host(settings, user) or _has_role(user, settings.starter_role)
    if settings.hosts_start and not is_trusted:
        raise RefusedError(
            f"In this server only {starters(settings)} start rounds and duels. "
            "You can join any of them, or play alone with `/solo`."
        )


def _has_role(user: discord.User | discord.Member, role: int | None) -> bool:
    return isinstance(user, discord.Member) and any(each.id == role for each in user.roles)


def is_from_a_host(ctx: Context) -> bool:
    return is_host(settings_for(ctx.bot, ctx.guild), ctx.author)


def check_host(ctx: Context) -> None:
    if not is_from_a_host(ctx):
        raise RefusedError("Only hosts can do that: the host role, or anyone with Manage Server.")
