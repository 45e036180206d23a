"""Starts a round for a member, where and if the server's settings let them."""

from dataclasses import replace
from typing import Any

import discord

from bot.discord import permissions, responding
from bot.discord.client import GuesseloBot
from bot.discord.components import ActionButton
from bot.discord.context import Interaction
from bot.discord.errors import RefusedError
from bot.features.pool import messages as pool_messages
from bot.features.pool.service.pool_stocker import PoolStocker
from bot.features.rounds.rules.wish import Wish
from bot.features.rounds.service import starting
from bot.features.servers.commands import access
from bot.features.servers.commands.settings import change_settings, settings_for
from bot.features.servers.rules.options import Options

STARTING = "The round is starting."
_WAITING = f"{pool_messages.GETTING_READY} The round starts by itself as soon as I have one."


async def start_round(
    bot: GuesseloBot,
    member: discord.User | discord.Member,
    channel: Any,
    options: Options,
    say: pool_messages.Say,
) -> str | None:
    """Returns what the member needs telling, unless the round's own post will do."""
    app, settings = bot.app, settings_for(bot, channel.guild)
    bot.check_member_of(channel.guild)
    access.check_may_start(settings, member)
    place = await thread_for_rounds(bot, channel.guild) or channel
    permissions.check_can_post(place)
    if place.id != settings.round_thread and _is_secluded(place, member):
        options = replace(options, secluded=True)
    is_host, fetches = access.is_host(settings, member), app.part(PoolStocker).fetches

    def wish() -> Wish:
        return Wish(channel.guild.id, place.id, member.id, options, app.clock())

    round_ = await pool_messages.with_a_game(
        app, lambda: app.run(starting.start, wish(), is_host=is_host, pool_fetches=fetches), say
    )
    notes = [] if round_ else [_WAITING]
    if place.id != channel.id:
        notes.append(f"The round is in {place.mention}.")
    return " ".join(notes) or None


def _is_secluded(place: Any, member: discord.User | discord.Member) -> bool:
    """Whether people are let in one by one, as to a ticket or their own voice channel.

    A channel that a role opens is not: many servers hide everything from @everyone.
    """
    if place.type is discord.ChannelType.private_thread:
        return True
    channel = place.parent if isinstance(place, discord.Thread) else place
    if channel is None or not isinstance(member, discord.Member):
        return False
    is_let_in = any(
        who.id == member.id and given.view_channel for who, given in channel.overwrites.items()
    )
    return is_let_in and not any(
        channel.permissions_for(each).view_channel for each in member.roles
    )


async def thread_for_rounds(bot: GuesseloBot, guild: discord.Guild) -> Any:
    """Discord archives a quiet thread and then no longer lists it, but a post wakes it."""
    thread_id = settings_for(bot, guild).round_thread
    if thread_id is None:
        return None
    try:
        thread = guild.get_thread(thread_id) or await guild.fetch_channel(thread_id)
    except discord.NotFound:
        await change_settings(bot, guild.id, None, round_thread=None)
        return None
    except discord.Forbidden:
        raise RefusedError(
            permissions.asking_for(["View Channel"], thread_id, in_thread=True)
        ) from None
    if getattr(thread, "locked", False):
        raise RefusedError(
            f"Rounds are kept to {thread.mention}, which is locked. A manager can unlock it, "
            "or use `/settings thread`."
        )
    return thread


class RoundButton(ActionButton, action="round"):
    async def press(self, interaction: Interaction) -> None:
        bot, channel = interaction.client, interaction.channel
        bot.check_place("round", interaction.guild, channel)
        await responding.defer(interaction, ephemeral=True, thinking=True)
        say = pool_messages.in_reply(interaction)
        note = await start_round(bot, interaction.user, channel, Options(), say)
        await responding.fill(interaction, content=note or STARTING)
