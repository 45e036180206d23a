"""`daily`: today's game, a member's streak, and their ping."""

from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord.client import GuesseloBot
from bot.discord.context import Context, guild_id
from bot.features.rounds.buttons import daily_ping
from bot.features.rounds.messages.daily import status
from bot.features.rounds.service import daily


class Daily(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.bot, self.app = bot, bot.app

    @commands.hybrid_command(
        description="Today's game, your streak and your share line.", extras={"takes_chat": True}
    )
    @commands.guild_only()
    @app_commands.describe(ping="Whether to be pinged when the daily game is posted.")
    async def daily(
        self, ctx: Context, *, ping: Literal["ping on", "ping off"] | None = None
    ) -> None:
        assert isinstance(ctx.author, discord.Member)
        if ping:
            await ctx.defer(ephemeral=True)
            text = await daily_ping.set_ping(self.bot, ctx.author, on=ping == "ping on")
            await ctx.send(text, ephemeral=True)
        else:
            state = await self.app.run(daily.status, guild_id(ctx), ctx.author.id)
            view = await daily_ping.offer(self.bot, ctx.author)
            await ctx.send(status(state), view=view, ephemeral=True)
