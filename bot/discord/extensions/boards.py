"""Leaderboards, a member's statistics, and the daily game's streaks."""

import asyncio
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord import access, board_buttons, board_messages
from bot.discord.client import GuesseloBot
from bot.discord.components import picture
from bot.discord.context import Context, guild_id
from bot.discord.round_messages import share_line
from bot.discord.text import escape
from bot.rounds.seasons import Span
from bot.service import boards, daily
from bot.wording import counted
from games.errors import InputError
from workers.drawing.record import draw_record


class Boards(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.app = bot.app
        bot.add_dynamic_items(board_buttons.BoardButton)

    @commands.hybrid_command(
        description="The best guessers, with the model among them.", aliases=["lb"]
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
        await board_buttons.answer(
            ctx,
            board_messages.leaderboard(board, period, asker),
            board_buttons.under_board(board, period, season or 0, asker),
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
        if not ctx.interaction and (lack := access.lacking(ctx.channel, "attach_files")):
            await ctx.send(f"{text}\nThe chart is missing. {lack}")
            return
        chart = await asyncio.to_thread(draw_record, who.display_name, record.errors)
        await ctx.send(
            text, file=picture(chart, "stats.png", "Errors by round. " + ". ".join(figures))
        )

    @commands.hybrid_command(description="Today's game, your streak and your share line.")
    @commands.guild_only()
    @app_commands.describe(ping="Whether to be pinged when the daily game is posted.")
    async def daily(
        self, ctx: Context, *, ping: Literal["ping on", "ping off"] | None = None
    ) -> None:
        guild, member = guild_id(ctx), ctx.author.id
        if ping:
            await self.app.run(daily.set_ping, guild, member, on=ping == "ping on")
            await ctx.send(f"Your daily {ping.replace(' ', ' is ')}.", ephemeral=True)
        else:
            status = await self.app.run(daily.status, guild, member)
            await ctx.send(_daily_status(status), ephemeral=True)


def _record(wins: int, ties: int, losses: int) -> str:
    return f"won {wins}, tied {ties}, lost {losses}"


def _daily_status(status: daily.Status) -> str:
    settings, today = status.settings, status.today
    if today and today.message:
        link = f"https://discord.com/channels/{today.guild}/{today.series.channel}/{today.message}"
        lines = [f"Today's game is open until <t:{round(today.deadline or 0)}:t>: {link}"]
    elif settings.daily_time:
        lines = [f"The next daily game is at {settings.daily_time:%H:%M} ({settings.time_zone})."]
    else:
        lines = ["This server has no daily game. A manager can set one with `/settings daily`."]
    lines.append(f"Your streak: {status.streak}")
    if status.last:
        lines.append(share_line(status.last))
    return "\n".join(lines)


async def setup(bot: GuesseloBot) -> None:
    await bot.add_cog(Boards(bot))
