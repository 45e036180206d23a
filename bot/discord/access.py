"""Who may do what and where, and what the bot itself needs."""

from typing import Any

import discord

from bot.discord.errors import RefusedError
from bot.rounds.guild import GuildSettings

_NAMES = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "embed_links": "Embed Links",
    "attach_files": "Attach Files",
    "read_message_history": "Read Message History",
}
PERMISSIONS = discord.Permissions(**dict.fromkeys(_NAMES, True))


def missing_permissions(channel: Any, *wanted: str) -> list[str]:
    """The names of those that the bot lacks in a server's channel, posting included."""
    guild = getattr(channel, "guild", None)
    if guild is None or guild.me is None or isinstance(channel, discord.PartialMessageable):
        return []
    posting = "send_messages_in_threads" if isinstance(channel, discord.Thread) else "send_messages"
    has = channel.permissions_for(guild.me)
    return [_NAMES[name] for name in ("view_channel", posting, *wanted) if not getattr(has, name)]


def missing_in_guild(guild: discord.Guild) -> list[str]:
    has = guild.me.guild_permissions
    return [label for name, label in _NAMES.items() if not getattr(has, name)]


def check_can_post(channel: Any) -> None:
    if missing := missing_permissions(channel, "attach_files"):
        raise RefusedError(f"I need the {' and '.join(missing)} permission in {channel.mention}.")


def check_channel(settings: GuildSettings, channel: Any) -> None:
    here = {channel.id, getattr(channel, "parent_id", channel.id)}
    allowed = [each for each in settings.channels if channel.guild.get_channel(each)]
    if allowed and not here & {*allowed, settings.daily_channel}:
        raise RefusedError(
            f"In this server I answer in {', '.join(f'<#{each}>' for each in allowed)}."
        )


def is_manager(user: discord.User | discord.Member) -> bool:
    return isinstance(user, discord.Member) and user.guild_permissions.manage_guild
