"""Members' own games for rounds, and the queue that hosts keep in order."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord import components
from bot.discord.client import GuesseloBot
from bot.discord.context import Context, Interaction, guild_id
from bot.features.analysis.commands.requests import parse_guess_request
from bot.features.servers.commands.access import check_host
from bot.features.submissions import buttons, service
from bot.features.submissions.buttons import (
    SubmitButton,
    ask_for_game,
)

_QUEUE_SHOWN = 30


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
        await interaction.response.defer(ephemeral=True, thinking=True)
        request = parse_guess_request(game)
        request.user = user or request.user
        await buttons.submit(interaction, request, [file] if file else [])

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
        # Knowing who submitted a game hints at its rating, so the list leaves that out.
        queued = await self.app.run(service.queue, guild_id(ctx))
        lines = [
            f"{place}. A {each.speed + ' ' if each.speed else ''}game (entry {each.id})"
            for place, each in enumerate(queued[:_QUEUE_SHOWN], 1)
        ]
        if len(queued) > _QUEUE_SHOWN:
            lines.append(f"…and {len(queued) - _QUEUE_SHOWN} more.")
        await ctx.send(
            "\n".join(lines) or "The queue is empty. Add a game with `/submit`.", ephemeral=True
        )

    @queue.command(description="Hosts: drop a game from the queue.")
    @app_commands.describe(place="Its place in the queue, counting from 1.")
    async def skip(self, ctx: Context, place: int) -> None:
        check_host(ctx)
        await self.app.run(service.skip, guild_id(ctx), place)
        await ctx.send(f"Dropped the game in place {place}.", ephemeral=True)

    @queue.command(description="Hosts: move a game to another place in the queue.")
    @app_commands.describe(place="Its place in the queue now.", to="The place to move it to.")
    async def move(self, ctx: Context, place: int, to: int) -> None:
        check_host(ctx)
        await self.app.run(service.move, guild_id(ctx), place, to)
        await ctx.send(f"Moved the game in place {place} to place {to}.", ephemeral=True)
