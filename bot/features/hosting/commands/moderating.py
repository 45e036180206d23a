"""What hosts can do to the boards."""

import asyncio
import io

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord.client import GuesseloBot
from bot.discord.context import Context, guild_id, send_privately
from bot.discord.text import escape
from bot.features.hosting.messages import export
from bot.features.hosting.service import moderating
from bot.features.servers.commands.access import check_host
from games.errors import InputError

_FILE_BYTES = 8 * 2**20
# Someone who has left the server is still on its boards.
_Anyone = discord.Member | discord.User


class Hosting(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.app = bot.app

    @commands.hybrid_command(description="Hosts: take a revealed round's points back.")
    @commands.guild_only()
    @app_commands.describe(round="The round's number, as in its title.")
    async def void(self, ctx: Context, round: str) -> None:
        check_host(ctx)
        number = round.removeprefix("#")
        if not (number.isdecimal() and len(number) < 12):
            raise InputError("Give the round's number, as in: void 12.")
        await self.app.run(moderating.void_round, guild_id(ctx), int(number), self.app.clock())
        await ctx.send(f"Round #{int(number)} is void, and its points are off the boards.")

    @commands.hybrid_command(description="Hosts: shut a member out of rounds and boards.")
    @commands.guild_only()
    @app_commands.describe(member="Who is to be shut out.")
    async def bar(self, ctx: Context, *, member: _Anyone) -> None:
        await self._set_barred(ctx, member, barred=True)

    @commands.hybrid_command(description="Hosts: let a barred member play again.")
    @commands.guild_only()
    @app_commands.describe(member="Who may play again.")
    async def unbar(self, ctx: Context, *, member: _Anyone) -> None:
        await self._set_barred(ctx, member, barred=False)

    @commands.hybrid_command(description="Hosts: every revealed guess, as CSV.")
    @commands.guild_only()
    async def export(self, ctx: Context) -> None:
        check_host(ctx)
        await ctx.defer(ephemeral=True)
        parts, after = [bytearray(export.HEADER.encode())], 0
        while page := await self.app.run(moderating.history_page, guild_id(ctx), after):
            rows, after = (await asyncio.to_thread(export.rows, page)).encode(), page[-1][0].id
            if len(parts[-1]) + len(rows) > _FILE_BYTES:
                parts.append(bytearray(export.HEADER.encode()))
            parts[-1] += rows
        for number, part in enumerate(parts, 1):
            file = discord.File(io.BytesIO(part), f"guesses-{number}.csv")
            await send_privately(
                ctx, f"This server's guesses, file {number} of {len(parts)}.", file=file
            )

    async def _set_barred(self, ctx: Context, member: _Anyone, *, barred: bool) -> None:
        check_host(ctx)
        await self.app.run(moderating.set_barred, guild_id(ctx), member.id, barred=barred)
        state = "is barred from rounds and boards" if barred else "can play again"
        await ctx.send(f"{escape(member.display_name)} {state}.", ephemeral=True)
