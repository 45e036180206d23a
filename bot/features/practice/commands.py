"""`practice`, under the other names that people try too."""

from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.discord import components
from bot.discord.client import GuesseloBot
from bot.discord.context import Context
from bot.features.practice import buttons
from bot.features.practice.service import serving


class Practising(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.app = bot.app

    @commands.hybrid_command(
        description="Drill the mistakes from your own games, in private.",
        aliases=["practise", "puzzle", "puzzles", "mistakes", "drill", "drills"],
        extras={"takes_chat": True},
    )
    @app_commands.describe(reminders="A direct message after a day without practice.")
    async def practice(self, ctx: Context, reminders: Literal["on", "off"] | None = None) -> None:
        """In a server only the answer to a button or a slash command is private."""
        member = ctx.author.id
        if reminders:
            await ctx.defer(ephemeral=True)
            said = await buttons.switch_reminder(self.app, ctx.author, on=reminders == "on")
            await ctx.send(said, ephemeral=True)
        elif ctx.interaction:
            await buttons.start(ctx.interaction, serving.begin)
        elif ctx.guild:
            await ctx.send(
                "Press to drill the mistakes from your own games. Only you see them.\n"
                "-# For a private round of guess-the-Elo, use `/solo`.",
                view=components.view(buttons.PractiseButton("Practise", primary=True)),
            )
        else:
            with self.app.admission.admit(member, None):
                await ctx.show_typing()
                shown = await serving.begin(self.app, member)
                text, files, view = await buttons.message_parts(self.app, shown, member)
            await ctx.send(text, files=files, view=view)
