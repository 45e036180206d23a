"""Playing rounds: starting one, stepping through it, guessing, and practice."""

import asyncio
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord import access, components, round_messages
from bot.discord.access import Context
from bot.discord.client import GuesseloBot
from bot.discord.errors import RefusedError
from bot.rounds import daily, rules
from bot.rounds.options import Options, parse_band, parse_length, parse_options
from bot.rounds.points import parse_guess
from bot.rounds.records import Kind, Round, guess_of, latest_in_series, report_of, round_by_id
from bot.rounds.results import result_of
from bot.storage.database import Connection
from bot.storage.guilds import NO_GUILD
from games.errors import InputError
from games.game import Speed


class Playing(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.bot, self.app, self.database = bot, bot.app, bot.app.database
        bot.routes |= {
            "guess": self._ask_for_guess,
            "guessed": self._take_guess,
            "browse": self._browse,
            "step": self._step,
            "practice": self._practise,
        }

    @commands.command(name="round")
    async def round(self, ctx: Context, *, options: str = "") -> None:
        with_options = parse_options(options)
        access.guild_id(ctx)
        access.check_can_post(ctx.channel)
        await ctx.typing()
        await self._start("round", ctx.guild, ctx.channel.id, ctx.author.id, with_options)

    @app_commands.command(name="round", description="Start a round of guess-the-Elo.")
    @app_commands.guild_only()
    @app_commands.describe(
        speed="Only games of this speed.",
        band="Only games in a rating band, such as 1200-1600 or 2000+.",
        length="How long guessing stays open, such as 90s or 5m.",
        best_of="Play this many games in a row.",
    )
    async def slash_round(
        self,
        interaction: discord.Interaction,
        speed: Speed | None = None,
        band: str | None = None,
        length: str | None = None,
        best_of: int = 1,
    ) -> None:
        options = Options(
            speed,
            parse_band(band) if band else None,
            parse_length(length) if length else None,
            best_of,
        )
        access.check_can_post(interaction.channel)
        await interaction.response.defer(ephemeral=True, thinking=True)
        await self._start(
            "round", interaction.guild, interaction.channel_id, interaction.user.id, options
        )
        await interaction.followup.send("The round is starting.", ephemeral=True)

    @commands.hybrid_command(description="Reveal this channel's round now.")
    @commands.guild_only()
    @app_commands.describe(game="Hosts: the daily game instead.")
    async def reveal(self, ctx: Context, game: Literal["daily"] | None = None) -> None:
        round_ = await self._own_round(ctx, is_daily=bool(game))
        if not round_.in_play:
            raise InputError("That round is already revealed, and the next has not begun.")
        await self.database.run(rules.reveal_early, round_.id, self.app.clock())
        self.app.dispatcher.wake()
        if ctx.interaction:
            await ctx.send("Revealed.", ephemeral=True)

    @commands.hybrid_command(description="Cancel this channel's round or series, unscored.")
    @commands.guild_only()
    @app_commands.describe(game="Hosts: the daily game instead.")
    async def cancel(self, ctx: Context, game: Literal["daily"] | None = None) -> None:
        round_ = await self._own_round(ctx, is_daily=bool(game))
        await self.database.run(rules.end_series, round_.series)
        self.app.dispatcher.wake()
        await ctx.send("Cancelled.")

    @commands.hybrid_command(description="Play a private round that stays off the boards.")
    async def practice(self, ctx: Context) -> None:
        if ctx.interaction:
            await self._practise(ctx.interaction)
        else:  # Only a reply to a button or a slash command can be private.
            start = components.button("Practise", "practice", primary=True)
            await ctx.send("Press for a private round.", view=components.view(start))

    async def _start(
        self,
        kind: Kind,
        guild: discord.Guild | None,
        channel: int | None,
        member: int,
        options: Options,
    ) -> Round:
        server = guild.id if guild else NO_GUILD

        async def start() -> Round:
            return await self.database.run(
                rules.start, kind, server, channel, member, options, self.app.clock()
            )

        round_ = await self.app.filler.with_a_game(start)
        self.app.dispatcher.wake()
        return round_

    async def _own_round(self, ctx: Context, *, is_daily: bool) -> Round:
        def current(db: Connection) -> Round | None:
            if is_daily:
                return daily.latest(db, access.guild_id(ctx), "open")
            series = rules.live_series(db, access.guild_id(ctx), ctx.channel.id)
            return latest_in_series(db, series) if series else None

        round_ = await self.database.run(current)
        if round_ is None:
            raise InputError(
                "No daily game is open." if is_daily else "No round is running in this channel."
            )
        if round_.starter != ctx.author.id and not access.is_host(ctx):
            raise RefusedError("Only a host, or whoever started the round, can do that.")
        return round_

    async def _practise(self, interaction: discord.Interaction) -> None:
        await interaction.response.defer(ephemeral=True, thinking=True)
        with self.app.admission.admit(interaction.user.id, interaction.guild_id):
            round_ = await self._start(
                "practice", interaction.guild, None, interaction.user.id, Options()
            )
            report = await self.database.run(report_of, round_)
            replay = await asyncio.to_thread(round_messages.replay_file, round_, report)
        status, buttons = round_messages.status(round_, report, 0), round_messages.buttons(round_)
        await interaction.followup.send(status, file=replay, view=buttons, ephemeral=True)

    async def _ask_for_guess(self, interaction: discord.Interaction, round_id: int) -> None:
        member = interaction.user.id

        def earlier_guess(db: Connection) -> int | None:
            rules.check_can_guess(db, round_id, member, self.app.clock())
            return guess_of(db, round_id, "discord", member)

        earlier = await self.database.run(earlier_guess)
        field: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            label="The two players' mean rating",
            custom_id="rating",
            default=str(earlier) if earlier else None,
            max_length=12,
        )
        await interaction.response.send_modal(
            components.modal("Your guess", field, "guessed", round_id)
        )

    async def _take_guess(self, interaction: discord.Interaction, round_id: int) -> None:
        value, user = parse_guess(components.typed_text(interaction)), interaction.user
        round_ = await self.database.run(
            rules.guess, round_id, user.id, user.display_name, value, self.app.clock()
        )
        if round_.kind != "practice":
            self.app.dispatcher.recount(round_id)
            saved = f"Your guess of **{value}** is saved. You can change it until the lock."
            await interaction.response.send_message(saved, ephemeral=True)
            return
        await interaction.response.defer(ephemeral=True, thinking=True)
        result = await self.database.run(result_of, round_)
        message = await asyncio.to_thread(
            round_messages.reveal_message, result, self.app.settings.lichess_url
        )
        await interaction.followup.send(**message, ephemeral=True)

    async def _browse(self, interaction: discord.Interaction, round_id: int) -> None:
        await interaction.response.defer(ephemeral=True, thinking=True)
        message, file = await self._position(round_id, 0, 0)
        await interaction.followup.send(**message, file=file, ephemeral=True)

    async def _step(
        self, interaction: discord.Interaction, round_id: int, ply: int, flipped: int, _slot: int
    ) -> None:
        await interaction.response.defer()
        message, file = await self._position(round_id, ply, flipped)
        await interaction.edit_original_response(**message, attachments=[file])

    async def _position(
        self, round_id: int, ply: int, flipped: int
    ) -> tuple[round_messages.Message, discord.File]:
        round_ = await self.database.run(round_by_id, round_id)
        report = await self.database.run(report_of, round_)
        return await asyncio.to_thread(round_messages.step_message, round_, report, ply, flipped)


async def setup(bot: GuesseloBot) -> None:
    await bot.add_cog(Playing(bot))
