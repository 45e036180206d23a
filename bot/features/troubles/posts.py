"""Tells a host of a trouble, and notes the posts that Discord refuses."""

import logging
from collections.abc import AsyncIterator
from contextlib import suppress

import discord

from bot.discord import channels, permissions
from bot.discord.delivery import Delivery
from bot.discord.text import escape
from bot.features.rounds.rules.posts import PostKind
from bot.features.servers.commands.settings import settings_for
from bot.features.troubles import service
from bot.features.troubles.messages import troubles_of
from games.errors import ServiceError

log = logging.getLogger(__name__)


async def tell_a_host(delivery: Delivery) -> None:
    """Goes to the first place that takes it."""
    trouble = await delivery.app.run(service.by_id, delivery.post.subject)
    guild = delivery.bot.get_guild(delivery.post.guild)
    if trouble is None or guild is None:
        return
    if guild.unavailable:
        raise ServiceError("Discord says that the server is unavailable.")
    heading = f"⚠️ **{escape(guild.name)}**, <t:{trouble.since:.0f}:f>"
    async for channel, called in _places_for_hosts(delivery, guild):
        delivery.channel = delivery.bot.get_partial_messageable(channel)
        text = f"{heading}\n{trouble.sentence}" + "".join(f" <@{each}>" for each in called)
        mentions = discord.AllowedMentions(users=list(map(discord.Object, called)))
        with suppress(discord.Forbidden, discord.NotFound):
            if not await delivery.sent_before(text):
                await delivery.turn()
                await delivery.send("t", text, allowed_mentions=mentions)
            return
    log.warning("No host of server %d can be told: %s", guild.id, trouble.sentence)


async def note_refused(delivery: Delivery, subject: int, error: discord.HTTPException) -> None:
    post, troubles = delivery.post, troubles_of(delivery.bot)
    if subject != post.channel and isinstance(error, discord.Forbidden):
        await troubles.note_role_refused(post.guild, subject, error)
    elif post.kind != PostKind.REFRESH:  # That fails for a deleted message too.
        await troubles.note_post_refused(post.guild, subject, error)


async def note_taken(delivery: Delivery, subject: int) -> None:
    await troubles_of(delivery.bot).note_taken(delivery.post.guild, subject)


async def _places_for_hosts(
    delivery: Delivery, guild: discord.Guild
) -> AsyncIterator[tuple[int, list[int]]]:
    """Channels, the most private first, each with the members to call to it."""
    hosts_log = guild.get_channel_or_thread(settings_for(delivery.bot, guild).log_channel or 0)
    for staff in (hosts_log, guild.public_updates_channel):
        if staff and not permissions.lacking(staff):
            yield staff.id, []
    owner = guild.owner_id or 0
    with suppress(discord.Forbidden, discord.NotFound):
        await delivery.turn()
        yield (await delivery.bot.create_dm(discord.Object(owner))).id, []
    if public := channels.channel_for(guild):
        yield public.id, [owner]
