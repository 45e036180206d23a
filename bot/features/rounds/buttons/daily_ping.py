"""Opting in to the daily game's ping: by the server's role if it has one, else by name."""

from contextlib import suppress

import discord

from bot.discord import components, responding, roles
from bot.discord.client import GuesseloBot
from bot.discord.context import Interaction
from bot.features.rounds.service import daily
from bot.features.servers.commands.settings import settings_for


class PingButton(components.ActionButton, action="daily-ping", numbers=1):
    async def press(self, interaction: Interaction, on: int) -> None:
        assert isinstance(interaction.user, discord.Member)
        await responding.defer(interaction, ephemeral=True, thinking=True)
        text = await set_ping(interaction.client, interaction.user, on=bool(on))
        await responding.fill(interaction, content=text)


async def offer(bot: GuesseloBot, member: discord.User | discord.Member) -> discord.ui.View:
    """The button that turns the member's ping the other way."""
    if not isinstance(member, discord.Member):
        return components.view()
    role = settings_for(bot, member.guild).daily_role
    is_on = bool(role and member.get_role(role)) or await bot.app.run(
        daily.is_pinged, member.guild.id, member.id
    )
    return components.view(PingButton("Stop my ping" if is_on else "Ping me daily", int(not is_on)))


async def set_ping(bot: GuesseloBot, member: discord.Member, *, on: bool) -> str:
    guild, is_by_role = member.guild, False
    role = guild.get_role(settings_for(bot, guild).daily_role or 0)
    # The role may have been given powers since a manager chose it.
    if role and not (on and roles.why_not_for_anyone(role)):
        with suppress(discord.Forbidden):
            await (member.add_roles if on else member.remove_roles)(role, reason="Daily ping")
            is_by_role = True
    await bot.app.run(daily.set_ping, guild.id, member.id, on=on and not is_by_role)
    if role and not on and not is_by_role and member.get_role(role.id):
        return f"I could not take {role.mention} from you. Ask a manager to."
    return f"Your daily ping is {'on' if on else 'off'}."
