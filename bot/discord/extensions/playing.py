"""Starting and ending rounds, and practice."""

from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord import access, private_play, reveal_buttons, round_buttons
from bot.discord.client import GuesseloBot
from bot.discord.context import Context, guild_id, is_host
from bot.discord.errors import RefusedError
from bot.rounds.guild import NO_GUILD
from bot.rounds.modes import PRACTICE, mode_for
from bot.rounds.options import Options
from bot.rounds.round import Round
from bot.service import daily, rounds
from bot.service.round_input import checked, parse_band, parse_length, parse_options, parse_site
from games.errors import InputError
from games.game import Speed


class Playing(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.app = bot.app
        bot.add_dynamic_items(
            *round_buttons.BUTTONS, *reveal_buttons.BUTTONS, *private_play.BUTTONS
        )
        bot.forms[round_buttons.GUESS_FORM] = reveal_buttons.take_guess

    @commands.command(name="round")
    async def round(self, ctx: Context, *, options: str = "") -> None:
        chosen, guild = parse_options(options), guild_id(ctx)
        access.check_can_post(ctx.channel)
        await ctx.typing()
        await self.app.start_round(mode_for(chosen), guild, ctx.channel.id, ctx.author.id, chosen)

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
        interaction: discord.Interaction,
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
        access.check_can_post(interaction.channel)
        await interaction.response.defer(ephemeral=True, thinking=True)
        guild, channel = interaction.guild_id or NO_GUILD, interaction.channel_id
        await self.app.start_round(mode_for(options), guild, channel, interaction.user.id, options)
        await interaction.edit_original_response(content="The round is starting.")

    @commands.hybrid_command(description="Reveal this channel's round now.")
    @commands.guild_only()
    @app_commands.describe(game="Hosts: the daily game instead.")
    async def reveal(self, ctx: Context, game: Literal["daily"] | None = None) -> None:
        round_ = await self._own_round(ctx, is_daily=bool(game))
        await self.app.run(rounds.reveal_early, round_.id, self.app.clock(), ctx.author.id)
        if ctx.interaction:
            await ctx.send("Revealed.", ephemeral=True)

    @commands.hybrid_command(description="Cancel this channel's round or series, unscored.")
    @commands.guild_only()
    @app_commands.describe(game="Hosts: the daily game instead.")
    async def cancel(self, ctx: Context, game: Literal["daily"] | None = None) -> None:
        round_ = await self._own_round(ctx, is_daily=bool(game))
        await self.app.run(rounds.end_series, round_.series.id, self.app.clock())
        await ctx.send("Cancelled.")

    @commands.hybrid_command(description="Play a private round that stays off the boards.")
    @app_commands.describe(site="A game from this site, on its rating scale.")
    @app_commands.choices(site=private_play.SITE_CHOICES)
    async def practice(self, ctx: Context, *, site: str | None = None) -> None:
        options = Options(site=parse_site(site) if site else None)
        await private_play.answer(ctx, PRACTICE, options, "Practise")

    async def _own_round(self, ctx: Context, *, is_daily: bool) -> Round:
        if is_daily:
            round_ = await self.app.run(daily.open_game, guild_id(ctx))
        else:
            round_ = await self.app.run(rounds.in_channel, guild_id(ctx), ctx.channel.id)
        if round_ is None:
            raise InputError(
                "No daily game is open." if is_daily else "No round is running in this channel."
            )
        if round_.series.starter != ctx.author.id and not is_host(ctx):
            raise RefusedError("Only a host, or whoever started the round, can do that.")
        return round_


async def setup(bot: GuesseloBot) -> None:
    await bot.add_cog(Playing(bot))
