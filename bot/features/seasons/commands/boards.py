"""Leaderboards, and a member's statistics."""

import asyncio

import discord
from discord import app_commands
from discord.ext import commands

from bot.core.words import counted
from bot.discord import permissions
from bot.discord.client import GuesseloBot
from bot.discord.components import picture
from bot.discord.context import Context, guild_id
from bot.discord.text import escape
from bot.features.rounds.rules.periods import Span
from bot.features.seasons import buttons
from bot.features.seasons.messages import leaderboards
from bot.features.seasons.service import boards
from games.errors import InputError
from workers.drawing.record import draw_record


class Boards(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.app = bot.app

    @commands.hybrid_command(
        description="The best guessers, with the model among them.",
        aliases=["lb"],
        extras={"takes_chat": True},
    )
    @commands.guild_only()
    @app_commands.describe(
        period="This week, this season (the default), or all time.",
        season="A past season's number.",
    )
    async def leaderboard(
        self, ctx: Context, period: Span = "season", season: int | None = None
    ) -> None:
        if season is not None and period != "season":
            raise InputError("A number picks a past season, as in: leaderboard season 2.")
        asker, now = ctx.author.id, self.app.clock()
        board = await self.app.run(boards.leaderboard, guild_id(ctx), period, asker, now, 0, season)
        await buttons.answer(
            ctx,
            leaderboards.leaderboard(board, period, asker),
            buttons.under_board(board, period, season or 0, asker),
        )

    @commands.hybrid_command(description="A member's record against the model.")
    @commands.guild_only()
    @app_commands.describe(member="Whose record to show. Default: yours.")
    async def stats(self, ctx: Context, *, member: discord.Member | None = None) -> None:
        who = member or ctx.author
        await ctx.defer()
        record = await self.app.run(boards.record_of, guild_id(ctx), who.id)
        if not record.rounds:
            await ctx.send(f"{escape(who.display_name)} has not played a revealed round here yet.")
            return
        own, model = record.mean_errors
        lean = (
            f"{abs(record.bias)} too {'high' if record.bias > 0 else 'low'}"
            if record.bias
            else "none"
        )
        figures = [
            f"Mean error: {own} (the model, on the same rounds: {model})",
            f"Bias: {lean}",
            f"Against the model: {_record(*record.against_model)}",
            f"Daily streak: {record.streak}",
        ]
        text = "\n".join(
            [f"**{escape(who.display_name)}**, {counted(len(record.rounds), 'round')}", *figures]
        )
        if not ctx.interaction and (lack := permissions.lacking(ctx.channel, "attach_files")):
            await ctx.send(f"{text}\nThe chart is missing. {lack}")
            return
        chart = await asyncio.to_thread(draw_record, who.display_name, record.errors)
        await ctx.send(
            text, file=picture(chart, "stats.png", "Errors by round. " + ". ".join(figures))
        )


def _record(wins: int, ties: int, losses: int) -> str:
    return f"won {wins}, tied {ties}, lost {losses}"
