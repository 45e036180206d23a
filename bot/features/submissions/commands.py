"""Members' own games for rounds, and the queue that hosts keep in order."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord import components
from bot.discord.client import GuesseloBot
from bot.discord.context import Context, Interaction, guild_id
from bot.features.host_log.commands import log_deed
from bot.features.servers.commands.access import check_host, is_host
from bot.features.servers.commands.settings import settings_for
from bot.features.submissions import buttons, messages, service
from bot.features.submissions.buttons import (
    SubmitButton,
    ask_for_game,
)


class Submitting(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.app = bot.app

    @app_commands.command(name="submit", description="Privately add a game to this server's queue.")
    @app_commands.guild_only()
    @app_commands.describe(
        game="A Lichess or Chess.com link, PGN, or “last”.",
        file="A PGN file.",
        user="A username for a Chess.com link or for “last”.",
    )
    async def slash_submit(
        self,
        interaction: Interaction,
        game: str = "",
        file: discord.Attachment | None = None,
        user: str | None = None,
    ) -> None:
        if not game and not file:
            await ask_for_game(interaction)
            return
        await buttons.submit(interaction, game, [file] if file else [], user)

    @commands.command(name="submit")
    @commands.guild_only()
    async def submit(self, ctx: Context, *, _game: str = "") -> None:
        """A game posted in the open is no secret any more, so this only offers the private form."""
        offer = components.view(SubmitButton("Submit a game", primary=True))
        await ctx.send("Games are submitted in private: press this, or use `/submit`.", view=offer)

    @commands.hybrid_group(
        fallback="list",
        description="The submitted games, without their answers.",
        extras={"takes_chat": True},
    )
    @commands.guild_only()
    async def queue(self, ctx: Context) -> None:
        queued, settings = (
            await self.app.run(service.queue, guild_id(ctx)),
            settings_for(ctx.bot, ctx.guild),
        )
        to_a_host = bool(ctx.interaction) and is_host(settings, ctx.author)
        text = messages.queue(
            queued, needs_approval=settings.approve_submissions, to_a_host=to_a_host
        )
        await ctx.send(text, ephemeral=True)

    @queue.command(description="Let a submitted game be played, and count.")
    @app_commands.describe(entry="Its entry number, as the queue gives it.")
    async def approve(self, ctx: Context, entry: int) -> None:
        check_host(ctx)
        await self.app.run(service.approve, guild_id(ctx), entry)
        await log_deed(ctx.bot, ctx.author, f"approved entry {entry}.")
        await ctx.send(f"Approved entry {entry}. Its round will count.", ephemeral=True)

    @queue.command(description="Drop a game from the queue.")
    @app_commands.describe(place="Its place in the queue, counting from 1.")
    async def skip(self, ctx: Context, place: int) -> None:
        check_host(ctx)
        await self.app.run(service.skip, guild_id(ctx), place)
        await log_deed(ctx.bot, ctx.author, f"dropped the game in place {place} of the queue.")
        await ctx.send(f"Dropped the game in place {place}.", ephemeral=True)

    @queue.command(description="Move a game to another place in the queue.")
    @app_commands.describe(place="Its place in the queue now.", to="The place to move it to.")
    async def move(self, ctx: Context, place: int, to: int) -> None:
        check_host(ctx)
        await self.app.run(service.move, guild_id(ctx), place, to)
        await log_deed(ctx.bot, ctx.author, f"moved a game from place {place} to {to}.")
        await ctx.send(f"Moved the game in place {place} to place {to}.", ephemeral=True)
