"""Who may do what and where, and what the bot itself needs."""

from typing import TYPE_CHECKING, Any

import discord
from discord.ext import commands

from bot.discord.errors import RefusedError
from bot.storage.guilds import GuildSettings

if TYPE_CHECKING:
    from bot.discord.client import GuesseloBot

    Context = commands.Context[GuesseloBot]
else:
    Context = commands.Context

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


def is_host(ctx: Context) -> bool:
    role = ctx.bot.settings_for(ctx.guild).host_role
    has_role = role and isinstance(ctx.author, discord.Member) and ctx.author.get_role(role)
    return is_manager(ctx.author) or bool(has_role)


def check_host(ctx: Context) -> None:
    if not is_host(ctx):
        raise RefusedError("Only hosts can do that: the host role, or anyone with Manage Server.")


def guild_id(ctx: Context) -> int:
    if ctx.guild is None:
        raise commands.NoPrivateMessage
    return ctx.guild.id


async def send_privately(ctx: Context, text: str, **options: Any) -> None:
    """An ephemeral reply to a slash command, else a direct message."""
    if ctx.interaction or ctx.guild is None:
        await ctx.send(text, ephemeral=True, suppress_embeds=True, **options)
        return
    try:
        await ctx.author.send(text, suppress_embeds=True, **options)
    except discord.Forbidden:
        raise RefusedError(
            "I cannot message you directly. Use the slash command instead."
        ) from None
    await ctx.send("I sent it to you directly.")
