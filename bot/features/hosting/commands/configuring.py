"""A server's settings."""

import asyncio
import re
from typing import Any, Final, Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord import permissions, roles
from bot.discord.client import GuesseloBot
from bot.discord.context import Context
from bot.discord.errors import RefusedError
from bot.features.hosting.buttons import changing
from bot.features.hosting.commands import suggestions
from bot.features.hosting.messages import settings_messages
from bot.features.hosting.service import settings_input
from bot.features.rounds.service.round_input import checked, parse_length
from bot.features.servers.commands.settings import settings_for
from bot.features.servers.rules.options import Options
from bot.features.servers.rules.weekly import WeeklySeries
from bot.features.servers.rules.words import is_off
from games.errors import InputError

_MOST_CHANNELS = 25
_THREAD_NAME = "Guess the Elo"
_A_WEEK_IN_MINUTES: Final = 10080


class Configuring(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.bot, self.app = bot, bot.app

    async def cog_load(self) -> None:
        await asyncio.to_thread(settings_input.zones)

    @commands.hybrid_group(
        fallback="show", description="This server's settings.", extras={"works_anywhere": True}
    )
    @commands.guild_only()
    async def settings(self, ctx: Context) -> None:
        assert ctx.guild
        await ctx.send(settings_messages.described(self.bot, ctx.guild), ephemeral=True)

    @settings.command(description="The channels where I answer.")
    @app_commands.describe(channels="One or more #channels, or “all”.")
    async def channels(self, ctx: Context, *, channels: str) -> None:
        convert = commands.GuildChannelConverter().convert
        words = [] if channels.lower() == "all" else re.findall(r"<#\d+>|[^\s,#<]+", channels)
        chosen = [(await convert(ctx, word)).id for word in words[:_MOST_CHANNELS]]
        await self._change(ctx, channels=tuple(dict.fromkeys(chosen)))

    @settings.command(
        name="host-role", description="The role that may host. Leave it out for none."
    )
    @app_commands.describe(role="Its members host, as do those with Manage Server.")
    async def host_role(self, ctx: Context, *, role: discord.Role = None) -> None:  # type: ignore[assignment]
        await self._change(ctx, host_role=role.id if role else None)

    @settings.command(description="What starts a typed command.")
    @app_commands.describe(prefix="Up to five characters that end in a symbol, such as ! or g?.")
    async def prefix(self, ctx: Context, prefix: str) -> None:
        if not re.fullmatch(r"[!-~]{1,5}", prefix) or prefix[0] in "/@#<" or prefix[-1].isalnum():
            raise InputError("A prefix is 1 to 5 characters and ends in a symbol, such as ! or g?.")
        await self._change(ctx, prefix=prefix)

    @settings.command(
        name="time-zone", description="The zone of the daily game, weeks and seasons."
    )
    @app_commands.describe(zone="Such as Europe/Berlin.")
    @app_commands.autocomplete(zone=suggestions.zones)
    async def time_zone(self, ctx: Context, *, zone: str) -> None:
        await self._change(ctx, time_zone=settings_input.parse_zone(zone))

    @settings.command(name="round-length", description="How long guessing stays open.")
    @app_commands.describe(length="Such as 90s or 5m.")
    async def round_length(self, ctx: Context, *, length: str) -> None:
        options = checked(Options(seconds=parse_length(length)))
        await self._change(ctx, round_seconds=options.seconds)

    @settings.command(description="Which site's games and rating scale to use.")
    @app_commands.describe(scale="“own” keeps each game on its own scale; most are Lichess's.")
    async def scale(self, ctx: Context, scale: Literal["own", "lichess", "chesscom"]) -> None:
        await self._change(ctx, scale=None if scale == "own" else scale)

    @settings.command(name="daily", description="Post a daily game in this channel.")
    @app_commands.describe(at="A local time such as 18:00, or “off”.")
    @app_commands.autocomplete(at=suggestions.times)
    async def daily_game(self, ctx: Context, *, at: str) -> None:
        if at.lower() == "off":
            await self._change(ctx, daily_time=None, daily_channel=None)
            return
        permissions.check_can_post(ctx.channel)
        daily_time = settings_input.parse_time(at)
        await self._change(ctx, daily_time=daily_time, daily_channel=ctx.channel.id)

    @settings.command(description="Who may start a round or a duel.")
    @app_commands.describe(
        who="Anyone, or only the hosts.", role="A role that may start rounds besides the hosts."
    )
    async def starters(
        self,
        ctx: Context,
        who: Literal["anyone", "hosts"] | None = None,
        *,
        role: discord.Role | None = None,
    ) -> None:
        if not (who or role) or (who == "anyone" and role):
            raise InputError("Say who may start rounds: anyone, hosts, or a role.")
        await self._change(ctx, hosts_start=who != "anyone", starter_role=role and role.id)

    @settings.command(description="The least time between the starts of rounds or duels.")
    @app_commands.describe(length="Such as 10m or 2h, or “off”. Hosts are not held to it.")
    async def cooldown(self, ctx: Context, *, length: str) -> None:
        await self._change(ctx, cooldown_seconds=settings_input.parse_cooldown(length))

    @settings.command(description="Keep rounds and duels to a thread.")
    @app_commands.describe(state="“on” takes the thread that you are in, or makes one here.")
    async def thread(self, ctx: Context, state: Literal["on", "off"]) -> None:
        permissions.check_manager(ctx.author)
        await self._change(ctx, round_thread=await _thread_in(ctx) if state == "on" else None)

    @settings.command(name="weekly-series", description="Start a series here every week.")
    @app_commands.describe(when="A day, a time and any options: friday 20:00 best of 5. Or “off”.")
    @app_commands.autocomplete(when=suggestions.weekly_slots)
    async def weekly_series(self, ctx: Context, *, when: str) -> None:
        series = None
        if not is_off(when):
            permissions.check_can_post(ctx.channel)
            slot, options = settings_input.parse_weekly_series(when)
            series = WeeklySeries(slot, ctx.channel.id, options)
        await self._change(ctx, weekly_series=series)

    @settings.command(name="weekly-post", description="Sum up the week here every Monday.")
    @app_commands.describe(state="Whether to post the best guess, the surprise and the score.")
    async def weekly_post(self, ctx: Context, state: Literal["on", "off"]) -> None:
        if state == "on":
            permissions.check_can_post(ctx.channel)
        await self._change(ctx, recap_channel=ctx.channel.id if state == "on" else None)

    @settings.command(
        name="champion-role", description="A role for the reigning champion. Leave it out for none."
    )
    @app_commands.describe(role="I move it to each new champion, for which I need Manage Roles.")
    async def champion_role(self, ctx: Context, *, role: discord.Role = None) -> None:  # type: ignore[assignment]
        permissions.check_manager(ctx.author)
        if role:
            _check_can_hand_out(ctx, role)
        await self._change(ctx, champion_role=role.id if role else None)

    @settings.command(
        name="daily-role", description="A role to ping for the daily game. Leave it out for none."
    )
    @app_commands.describe(role="Members take it with /daily, for which I need Manage Roles.")
    async def daily_role(self, ctx: Context, *, role: discord.Role = None) -> None:  # type: ignore[assignment]
        permissions.check_manager(ctx.author)
        if role:
            _check_can_hand_out(ctx, role)
            if trouble := roles.why_not_for_anyone(role) or roles.why_cannot_ping(role):
                raise RefusedError(trouble)
        await self._change(ctx, daily_role=role.id if role else None)

    @settings.command(description="Hold submitted games until a host approves them.")
    @app_commands.describe(state="Hosts see who sent a game, and never its ratings.")
    async def approval(self, ctx: Context, state: Literal["on", "off"]) -> None:
        await self._change(ctx, approve_submissions=state == "on")

    @settings.command(description="A channel for what hosts did, submissions and faults.")
    @app_commands.describe(channel="A #channel that only hosts read, “here”, or “off”.")
    async def log(self, ctx: Context, *, channel: str) -> None:
        permissions.check_manager(ctx.author)
        if is_off(channel):
            await self._change(ctx, log_channel=None)
            return
        is_here = channel.lower() in ("here", "on")
        convert = commands.TextChannelConverter().convert
        chosen = ctx.channel if is_here else await convert(ctx, channel.removeprefix("#"))
        permissions.check_can_post(chosen)
        await self._change(ctx, log_channel=chosen.id)

    async def _change(self, ctx: Context, **changes: Any) -> None:
        assert ctx.guild
        before = settings_for(self.bot, ctx.guild)
        await changing.change(self.bot, ctx.author, **changes)
        await ctx.send(settings_messages.saved(self.bot, ctx.guild, before), ephemeral=True)


async def _thread_in(ctx: Context) -> int:
    """The thread that the command was given in, or one under its channel."""
    channel = ctx.channel
    if isinstance(channel, discord.Thread):
        permissions.check_can_post(channel)
        return channel.id
    if not isinstance(channel, discord.TextChannel):
        raise InputError("This channel cannot hold threads. Do it in a text channel.")
    kept = channel.get_thread(settings_for(ctx.bot, ctx.guild).round_thread or 0)
    if kept and kept.parent_id == channel.id and not kept.locked:
        return kept.id
    wanted = ("create_public_threads", "send_messages_in_threads", "attach_files")
    if lack := permissions.lacking(channel, *wanted):
        raise RefusedError(lack)
    thread = await channel.create_thread(
        name=_THREAD_NAME,
        type=discord.ChannelType.public_thread,
        auto_archive_duration=_A_WEEK_IN_MINUTES,
    )
    return thread.id


def _check_can_hand_out(ctx: Context, role: discord.Role) -> None:
    """Or a manager could win, through the bot, a role that they may not give."""
    member = ctx.author
    assert isinstance(member, discord.Member)
    is_above = member.id == role.guild.owner_id or member.top_role > role
    if not (member.guild_permissions.manage_roles and is_above):
        raise RefusedError(
            "Choosing a role for me to give takes the Manage Roles permission, and a role above it."
        )
    if trouble := roles.why_cannot_give(role.guild, role.id):
        raise RefusedError(trouble)
