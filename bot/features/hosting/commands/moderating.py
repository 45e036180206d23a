"""What hosts can do to members and to the boards."""

import asyncio
import io
from contextlib import suppress

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord.client import GuesseloBot
from bot.discord.context import Context, Interaction, guild_id, send_privately
from bot.features.host_log.commands import log_deed
from bot.features.hosting.messages import export, moderation
from bot.features.hosting.service import moderating
from bot.features.hosting.service.moderation_input import parse_bar, parse_bar_length, parse_rounds
from bot.features.servers.commands.access import check_host
from games.errors import InputError

_FILE_BYTES = 8 * 2**20
# Someone who has left the server is still on its boards.
_Anyone = discord.Member | discord.User
_WORDS_IN_A_NAME = 3


class Hosting(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.bot, self.app = bot, bot.app

    @commands.hybrid_command(description="Take revealed rounds' points back.")
    @commands.guild_only()
    @app_commands.describe(rounds="Their numbers, as in their titles: 21 22, or 21-23.")
    async def void(self, ctx: Context, *, rounds: str) -> None:
        check_host(ctx)
        chosen = parse_rounds(rounds)
        voided = await self.app.run(moderating.void, guild_id(ctx), chosen, self.app.clock())
        await log_deed(self.bot, ctx.author, f"voided {moderation.rounds_named(voided)}.")
        await ctx.send(moderation.voided(voided))

    @commands.command(name="bar")
    @commands.guild_only()
    async def bar(self, ctx: Context, *, terms: str = "") -> None:
        check_host(ctx)
        if not terms.strip():
            await self._list_bars(ctx)
            return
        read = parse_bar(terms)
        if read.member:
            member, reason = await _found(ctx, str(read.member)), read.words
        else:
            member, reason = await _named_in(ctx, read.words)
        await self._bar(ctx, member, read.seconds, reason)

    @app_commands.command(name="bar", description="Shut a member out of rounds and boards.")
    @app_commands.guild_only()
    @app_commands.describe(
        member="Who is to be shut out. Leave it out to see who is.",
        length="Such as 12h or 7d. Default: until you lift it.",
        reason="For the log channel.",
    )
    async def slash_bar(
        self,
        interaction: Interaction,
        member: discord.User | None = None,
        length: str | None = None,
        reason: app_commands.Range[str, 1, 200] = "",
    ) -> None:
        ctx = await Context.from_interaction(interaction)
        check_host(ctx)
        if member:
            await self._bar(ctx, member, parse_bar_length(length) if length else None, reason)
        elif length or reason:
            raise InputError("Say which member.")
        else:
            await self._list_bars(ctx)

    @commands.hybrid_command(description="Let a barred member play again.")
    @commands.guild_only()
    @app_commands.describe(member="Who may play again.")
    async def unbar(self, ctx: Context, *, member: _Anyone) -> None:
        check_host(ctx)
        was_barred = await self.app.run(moderating.unbar, guild_id(ctx), member.id)
        if was_barred:
            await log_deed(self.bot, ctx.author, f"lifted the bar on {member.mention}.")
        await ctx.send(moderation.unbarred(member, was_barred=was_barred), ephemeral=True)

    @commands.hybrid_command(description="Every revealed guess, as CSV.")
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
        await log_deed(self.bot, ctx.author, "exported this server's guesses.")
        for number, part in enumerate(parts, 1):
            file = discord.File(io.BytesIO(part), f"guesses-{number}.csv")
            await send_privately(
                ctx, f"This server's guesses, file {number} of {len(parts)}.", file=file
            )

    async def _bar(self, ctx: Context, member: _Anyone, seconds: float | None, reason: str) -> None:
        if member.bot:
            raise InputError("Bots do not play, so there is no need to bar one.")
        ends = self.app.clock() + seconds if seconds else None
        dropped = await self.app.run(moderating.bar, guild_id(ctx), member.id, ends)
        await log_deed(self.bot, ctx.author, moderation.barring(member, ends, reason))
        await ctx.send(moderation.barred(member, ends, reason, dropped), ephemeral=True)

    async def _list_bars(self, ctx: Context) -> None:
        bars = await self.app.run(moderating.bars, guild_id(ctx))
        await send_privately(ctx, moderation.bars(bars))


async def _found(ctx: Context, name_or_id: str) -> _Anyone:
    with suppress(commands.MemberNotFound):
        return await commands.MemberConverter().convert(ctx, name_or_id)
    return await commands.UserConverter().convert(ctx, name_or_id)


async def _named_in(ctx: Context, text: str) -> tuple[_Anyone, str]:
    """The member whose name it starts with, and the rest."""
    words = text.split()
    if not words:
        raise InputError("Say which member: pick them after typing @.")
    for count in range(min(len(words), _WORDS_IN_A_NAME), 0, -1):
        with suppress(commands.UserNotFound):
            member = await _found(ctx, " ".join(words[:count]).removeprefix("@"))
            rest = " ".join(words[count:])
            if parse_bar(rest).seconds:  # It stood between the name and the reason.
                raise InputError("Put the length first or last, or pick the member after typing @.")
            return member, rest
    raise commands.MemberNotFound(text)
