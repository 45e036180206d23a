"""What hosts can do to the boards, and what any member can do to their own data."""

import io

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord import access, components
from bot.discord.access import Context
from bot.discord.client import GuesseloBot
from bot.discord.text import escape
from bot.rounds import results, rules
from bot.storage import guilds, privacy
from games.errors import InputError

_FILE_BYTES = 8 * 2**20
# Someone who has left the server is still on its boards.
_Anyone = discord.Member | discord.User


class Hosting(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.app, self.database = bot.app, bot.app.database
        bot.routes["forget"] = self._forget

    @commands.hybrid_command(description="Hosts: take a revealed round's points back.")
    @commands.guild_only()
    @app_commands.describe(round="The round's number, as in its title.")
    async def void(self, ctx: Context, round: str) -> None:
        access.check_host(ctx)
        number = round.removeprefix("#")
        if not (number.isdecimal() and len(number) < 12):
            raise InputError("Give the round's number, as in: void 12.")
        await self.database.run(rules.void, access.guild_id(ctx), int(number))
        self.app.dispatcher.wake()
        await ctx.send(f"Round #{int(number)} is void, and its points are off the boards.")

    @commands.hybrid_command(description="Hosts: shut a member out of rounds and boards.")
    @commands.guild_only()
    async def bar(self, ctx: Context, *, member: _Anyone) -> None:
        await self._set_barred(ctx, member, barred=True)

    @commands.hybrid_command(description="Hosts: let a barred member play again.")
    @commands.guild_only()
    async def unbar(self, ctx: Context, *, member: _Anyone) -> None:
        await self._set_barred(ctx, member, barred=False)

    @commands.hybrid_group(fallback="show", description="Which season this is.")
    @commands.guild_only()
    async def season(self, ctx: Context) -> None:
        number = await self.database.run(guilds.season_of, access.guild_id(ctx))
        await ctx.send(f"This is season {number}. A host starts the next with `/season start`.")

    @season.command(name="start", description="Hosts: start a new season's board.")
    async def start_season(self, ctx: Context) -> None:
        access.check_host(ctx)
        number = await self.database.run(guilds.start_season, access.guild_id(ctx))
        await ctx.send(f"Season {number} has begun. The all-time board keeps everything.")

    @commands.hybrid_command(description="Hosts: every revealed guess, as CSV.")
    @commands.guild_only()
    async def export(self, ctx: Context) -> None:
        access.check_host(ctx)
        await ctx.defer(ephemeral=True)
        # Excel reads UTF-8 only after a byte order mark.
        parts, header = [bytearray("\ufeff".encode())], b""
        after: int | None = 0
        while after is not None:
            text, after = await self.database.run(results.export_page, access.guild_id(ctx), after)
            if len(parts[-1]) + len(text.encode()) > _FILE_BYTES:
                parts.append(bytearray(header))
            parts[-1] += text.encode()
            header = header or bytes(parts[0].partition(b"\n")[0] + b"\n")
        for number, part in enumerate(parts, 1):
            file = discord.File(io.BytesIO(part), f"guesses-{number}.csv")
            await access.send_privately(
                ctx, f"This server's guesses, file {number} of {len(parts)}.", file=file
            )

    @commands.hybrid_command(name="forget-me", description="Delete what this bot knows about you.")
    async def forget_me(self, ctx: Context) -> None:
        confirm = components.button("Delete my data", "forget", ctx.author.id, primary=True)
        await ctx.send(
            "This deletes your guesses, scores, streaks, queued games and remembered usernames, "
            "in every server. It cannot be undone.",
            view=components.view(confirm),
            ephemeral=True,
        )

    async def _forget(self, interaction: discord.Interaction, member: int) -> None:
        if interaction.user.id != member:
            raise InputError("That button is someone else's. Use /forget-me for your own data.")
        await self.database.run(privacy.forget_member, member)
        await interaction.response.edit_message(content="Your data is deleted.", view=None)

    async def _set_barred(self, ctx: Context, member: _Anyone, *, barred: bool) -> None:
        access.check_host(ctx)
        await self.database.run(
            guilds.set_flag, access.guild_id(ctx), "barred", member.id, on=barred
        )
        state = "is barred from rounds and boards" if barred else "can play again"
        await ctx.send(f"{escape(member.display_name)} {state}.", ephemeral=True)


async def setup(bot: GuesseloBot) -> None:
    await bot.add_cog(Hosting(bot))
