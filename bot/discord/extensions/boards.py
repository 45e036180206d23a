"""Leaderboards, a member's statistics, and the daily game's streaks."""

import asyncio
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord import access
from bot.discord.client import GuesseloBot
from bot.discord.components import picture
from bot.discord.context import Context, guild_id
from bot.discord.round_messages import share_line
from bot.discord.text import escape
from bot.rounds.guesses import Standing
from bot.rounds.seasons import Span
from bot.service import boards, daily
from bot.wording import counted
from workers.drawing.record import draw_record


class Boards(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.app = bot.app

    @commands.hybrid_command(
        description="The best guessers, with the model among them.", aliases=["lb"]
    )
    @commands.guild_only()
    @app_commands.describe(period="This week, this season (the default), or all time.")
    async def leaderboard(self, ctx: Context, period: Span = "season") -> None:
        guild = guild_id(ctx)
        board = await self.app.run(
            boards.leaderboard, guild, period, ctx.author.id, self.app.clock()
        )
        title = {"week": "This week", "season": f"Season {board.season}", "all": "All time"}[period]
        if not board.rows:
            await ctx.send(f"**{title}**: no rounds yet. Start one with `/round`.")
            return
        lines = [f"**{title}**, by points a round", *map(_row, board.rows)]
        if server := board.server:
            lines.append(
                "**This server against the model:** "
                f"{_record(server.wins, server.ties, server.losses)}, "
                f"by the crowd's median, which is off by {server.mean_error} on average."
            )
        await ctx.send("\n".join(lines))

    @commands.hybrid_command(description="A member's record against the model.")
    @commands.guild_only()
    @app_commands.describe(member="Default: you.")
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
        if access.missing_permissions(ctx.channel, "attach_files") and not ctx.interaction:
            await ctx.send(
                f"{text}\nThe chart is missing: I need the Attach Files permission here."
            )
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


def _row(row: Standing) -> str:
    figures = f"**{row.skill:.0f}** · off by {row.mean_error} · {counted(row.rounds, 'round')}"
    if row.kind == "model":
        return f"`{row.rank:>2}` 🤖 **The model** {figures}"
    return (
        f"`{row.rank:>2}` {escape(row.name)} {figures} · {row.wins}–{row.losses} against the model"
    )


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
