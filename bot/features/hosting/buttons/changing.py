"""A manager's change of settings, from a command or from the set-up panel."""

from dataclasses import replace
from typing import Any

import discord

from bot.discord import permissions
from bot.discord.client import GuesseloBot
from bot.features.host_log.commands import log_deed
from bot.features.hosting.messages import settings_messages
from bot.features.servers.commands.settings import change_settings, settings_for


async def change(bot: GuesseloBot, manager: discord.User | discord.Member, **changes: Any) -> None:
    permissions.check_manager(manager)
    assert isinstance(manager, discord.Member)
    before = settings_for(bot, manager.guild)
    after = replace(before, **changes)
    changed = settings_messages.changes(before, after, bot.app.clock())
    deed = "set " + "; ".join(f"**{name}:** {value}" for name, value in changed.items())
    if before.log_channel and before.log_channel != after.log_channel:  # The old log's last line.
        await log_deed(bot, manager, deed)
    await change_settings(bot, manager.guild.id, manager.id, **changes)
    if changed:
        await log_deed(bot, manager, deed)
