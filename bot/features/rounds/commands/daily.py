"""`daily`: today's game, a member's streak, and their ping."""

from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.discord.client import GuesseloBot
from bot.discord.context import Context, guild_id
from bot.features.rounds.messages.opening import share_line
from bot.features.rounds.service import daily


class Daily(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.app = bot.app

    @commands.hybrid_command(
        description="Today's game, your streak and your share line.", extras={"takes_chat": True}
    )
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
            await ctx.send(_status(status), ephemeral=True)


def _status(status: daily.Status) -> str:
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
