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
from bot.features.seasons import buttons
from bot.features.seasons.messages import records
from bot.features.seasons.rules.boards import BoardKind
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
        period="This week, this season (the default), all time, the daily game alone, or streaks.",
        season="A past season's number.",
    )
    async def leaderboard(
        self, ctx: Context, period: BoardKind = "season", season: int | None = None
    ) -> None:
        if season == 0:
            raise InputError("There is no season 0. They count from 1.")
        if season is not None and period not in ("season", "daily"):
            raise InputError("A number picks a past season, as in: leaderboard season 2.")
        shown = await buttons.board(self.app, guild_id(ctx), period, ctx.author.id, season or 0)
        await buttons.answer(ctx, *shown)

    @commands.hybrid_command(description="A member's record against the model, and badges.")
    @commands.guild_only()
    @app_commands.describe(member="Whose record to show. Default: yours.")
    async def stats(self, ctx: Context, *, member: discord.Member | None = None) -> None:
        who = member or ctx.author
        await ctx.defer()
        record = await self.app.run(boards.record_of, guild_id(ctx), who.id)
        if not record.rounds:
            await ctx.send(f"{escape(who.display_name)} has not played a revealed round here yet.")
            return
        heading = f"**{escape(who.display_name)}**, {counted(len(record.rounds), 'round')}"
        figures = records.figures(record)
        text = "\n".join([heading, *figures, *records.badge_lines(record)])
        if not ctx.interaction and (lack := permissions.lacking(ctx.channel, "attach_files")):
            await ctx.send(f"{text}\nThe chart is missing. {lack}")
            return
        chart = await asyncio.to_thread(draw_record, who.display_name, record.errors)
        await ctx.send(
            text, file=picture(chart, "stats.png", "Errors by round. " + ". ".join(figures))
        )
