"""Starting and ending rounds, and practice."""

from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord import permissions, responding
from bot.discord.client import GuesseloBot
from bot.discord.context import Context, Interaction, guild_id
from bot.discord.text import escape
from bot.features.host_log.commands import log_deed
from bot.features.pool import messages as pool_messages
from bot.features.rounds.buttons import private_play, starting
from bot.features.rounds.rules.modes import PRACTICE
from bot.features.rounds.rules.round import Round
from bot.features.rounds.service import daily, rounds
from bot.features.rounds.service.round_input import (
    checked,
    parse_band,
    parse_length,
    parse_options,
    parse_practice_options,
    parse_site,
)
from bot.features.rounds.service.starting import (
    check_may_end,
    note_channel_deleted,
    stop_waiting,
    waiting_in,
)
from bot.features.servers.commands.access import is_from_a_host
from bot.features.servers.commands.settings import settings_for
from bot.features.servers.rules.options import Options
from games.errors import InputError
from games.game import Speed


class Playing(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.app = bot.app

    @commands.command(name="round")
    @commands.guild_only()
    async def round(self, ctx: Context, *, options: str = "") -> None:
        chosen = parse_options(options)
        permissions.check_can_post(ctx.channel)
        await ctx.show_typing()
        if note := await starting.start_round(ctx.bot, ctx.author, ctx.channel, chosen, ctx.send):
            await ctx.send(note)

    @app_commands.command(name="round", description="Start a round of guess-the-Elo.")
    @app_commands.guild_only()
    @app_commands.describe(
        speed="Only games of this speed.",
        band="Only games in a rating band, such as 1200-1600 or 2000+.",
        length="How long guessing stays open, such as 90s or 5m.",
        best_of="Play this many games in a row.",
        site="Games from this site, on its rating scale.",
    )
    @app_commands.choices(site=private_play.SITE_CHOICES)
    async def slash_round(
        self,
        interaction: Interaction,
        speed: Speed | None = None,
        band: str | None = None,
        length: str | None = None,
        best_of: int = 1,
        site: str | None = None,
    ) -> None:
        options = Options(
            speed,
            parse_band(band) if band else None,
            parse_length(length) if length else None,
            best_of,
            site=parse_site(site) if site else None,
        )
        checked(options)
        await responding.defer(interaction, ephemeral=True, thinking=True)
        bot, channel = interaction.client, interaction.channel
        say = pool_messages.in_reply(interaction)
        note = await starting.start_round(bot, interaction.user, channel, options, say)
        await responding.fill(interaction, content=note or starting.STARTING)

    @commands.hybrid_command(
        description="Reveal this channel's round now.", extras={"takes_chat": True}
    )
    @commands.guild_only()
    @app_commands.describe(game="Hosts: the daily game instead.")
    async def reveal(self, ctx: Context, game: Literal["daily"] | None = None) -> None:
        round_ = await self._own_round(ctx, is_daily=bool(game))
        await self.app.run(rounds.reveal_early, round_.id, self.app.clock(), ctx.author.id)
        if round_.series.starter != ctx.author.id:
            await log_deed(ctx.bot, ctx.author, f"revealed round #{round_.id} early.")
        if ctx.interaction:
            await ctx.send("Revealed.", ephemeral=True)

    @commands.hybrid_command(
        description="Cancel this channel's round or series, unscored.", extras={"takes_chat": True}
    )
    @commands.guild_only()
    @app_commands.describe(game="Hosts: the daily game instead.")
    async def cancel(self, ctx: Context, game: Literal["daily"] | None = None) -> None:
        channel = settings_for(ctx.bot, ctx.guild).round_thread or ctx.channel.id
        if not game and (wish := await self.app.run(waiting_in, guild_id(ctx), channel)):
            await self._check_may_end(ctx, wish.starter)
            await self.app.run(stop_waiting, wish, self.app.clock())
            what = "the round that was waiting for its game"
        else:
            round_ = await self._own_round(ctx, is_daily=bool(game))
            await self.app.run(rounds.end_series, round_.series.id, self.app.clock())
            what = _named(round_)
        await log_deed(ctx.bot, ctx.author, f"cancelled {what} in <#{ctx.channel.id}>.")
        await ctx.send(f"Cancelled by {escape(ctx.author.display_name)}: {what}.")

    @commands.hybrid_command(description="Play a private round that stays off the boards.")
    @app_commands.describe(site="A game from this site, on its rating scale.")
    @app_commands.choices(site=private_play.SITE_CHOICES)
    async def solo(self, ctx: Context, *, site: str | None = None) -> None:
        await private_play.answer(ctx, PRACTICE, parse_practice_options(site or ""), "Play")

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.app.run(note_channel_deleted, channel.guild.id, channel.id)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self.app.run(note_channel_deleted, event.guild_id, event.thread_id)

    async def _own_round(self, ctx: Context, *, is_daily: bool) -> Round:
        if is_daily:
            round_ = await self.app.run(daily.open_game, guild_id(ctx))
        else:
            round_ = await self.app.run(rounds.in_channel, guild_id(ctx), ctx.channel.id)
            if round_ is None and (thread := settings_for(ctx.bot, ctx.guild).round_thread):
                round_ = await self.app.run(rounds.in_channel, guild_id(ctx), thread)
        if round_ is None:
            raise InputError(
                "No daily game is open." if is_daily else "No round is running in this channel."
            )
        await self._check_may_end(ctx, round_.series.starter)
        return round_

    async def _check_may_end(self, ctx: Context, starter: int | None) -> None:
        if not is_from_a_host(ctx):
            await self.app.run(check_may_end, guild_id(ctx), starter, ctx.author.id)


def _named(round_: Round) -> str:
    if round_.options.rounds > 1:
        return f"the series, at round #{round_.id}"
    return f"{'the daily game, ' * bool(round_.day)}round #{round_.id}"
