"""Who may do what and where, and what the bot itself needs."""

from typing import Any

import discord

from bot.discord.errors import RefusedError

_NAMES = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "embed_links": "Embed Links",
    "attach_files": "Attach Files",
    "read_message_history": "Read Message History",
}
PERMISSIONS = discord.Permissions(**dict.fromkeys(_NAMES, True))
# Asked for only when a setting needs it.
_ALL_NAMES = _NAMES | {"create_public_threads": "Create Public Threads"}


def missing_permissions(channel: Any, *wanted: str) -> list[str]:
    """The names of those that the bot lacks in a server's channel, posting included."""
    guild = getattr(channel, "guild", None)
    if guild is None or guild.me is None or isinstance(channel, discord.PartialMessageable):
        return []
    posting = "send_messages_in_threads" if isinstance(channel, discord.Thread) else "send_messages"
    has = channel.permissions_for(guild.me)
    needed = ("view_channel", posting, *wanted)
    return [_ALL_NAMES[name] for name in needed if not getattr(has, name)]


def missing_in_guild(guild: discord.Guild) -> list[str]:
    has = guild.me.guild_permissions
    return [label for name, label in _NAMES.items() if not getattr(has, name)]


def asking_for(missing: list[str], channel: int, *, in_thread: bool = False) -> str:
    """Names them, and the place to grant them."""
    where = "its parent channel's" if in_thread else "that channel's"
    names, them = ("permissions", "them") if len(missing) > 1 else ("permission", "it")
    return (
        f"I need the {' and '.join(missing)} {names} in <#{channel}>. "
        f"A manager can give {them} to my role under {where} Edit Channel → Permissions."
    )


def lacking(channel: Any, *wanted: str) -> str | None:
    """A sentence on what the bot lacks in a channel, if it lacks anything."""
    is_thread = isinstance(channel, discord.Thread)
    if is_thread and channel.parent is None:  # It went with its channel.
        return None
    if missing := missing_permissions(channel, *wanted):
        return asking_for(missing, channel.id, in_thread=is_thread)
    return _why_shut_out(channel) if is_thread else None


def _why_shut_out(thread: discord.Thread) -> str | None:
    """A thread has rules of its own, whatever its parent allows."""
    if thread.permissions_for(thread.guild.me).manage_threads:
        return None
    # Discord lists a private thread only to those who are in it.
    if thread.is_private() and not (thread.me or thread.guild.get_thread(thread.id)):
        return f"{thread.mention} is a private thread that I am not in. Mention me there to add me."
    return f"{thread.mention} is locked. A manager can unlock it." if thread.locked else None


def check_can_post(channel: Any) -> None:
    if lack := lacking(channel, "attach_files"):
        raise RefusedError(lack)


def is_manager(user: discord.User | discord.Member) -> bool:
    return isinstance(user, discord.Member) and user.guild_permissions.manage_guild


def check_manager(user: discord.User | discord.Member) -> None:
    if not isinstance(user, discord.Member):
        raise RefusedError("That only works in a server.")
    if not is_manager(user):
        raise RefusedError("Changing settings takes the Manage Server permission.")
