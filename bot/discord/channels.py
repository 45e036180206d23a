"""Where to write when nobody has chosen a channel."""

import discord

from bot.discord import permissions

_LIKELY_CHANNELS = ("elo", "chess", "bot", "general")


def channel_for(guild: discord.Guild) -> discord.TextChannel | None:
    """Of those where the bot may write, one that members can write in too, if there is one."""

    def unfitness(channel: discord.TextChannel) -> tuple[bool, bool, int]:
        words = channel.name.replace("_", "-").split("-")
        is_named = [any(word.startswith(hint) for word in words) for hint in _LIKELY_CHANNELS]
        likely = [*is_named, channel == guild.system_channel, True]
        is_closed = not channel.permissions_for(guild.default_role).send_messages
        return is_closed, bool(permissions.lacking(channel, "attach_files")), likely.index(True)

    writable = (each for each in guild.text_channels if not permissions.lacking(each))
    return min(writable, key=unfitness, default=None)
