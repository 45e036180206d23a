"""`ladder`."""

from discord import app_commands
from discord.ext import commands

from bot.discord import permissions
from bot.discord.client import GuesseloBot
from bot.discord.context import Context, guild_id
from bot.discord.text import escape
from bot.features.host_log.commands import log_deed
from bot.features.ladder import messages, service
from bot.features.seasons import buttons as seasons_buttons


class Ladder(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.app = bot.app

    @commands.hybrid_group(
        fallback="show", description="Servers ranked by how their crowd does against the model."
    )
    @commands.guild_only()
    async def ladder(self, ctx: Context) -> None:
        seen = await self.app.run(service.seen_from, guild_id(ctx), self.app.clock())
        await seasons_buttons.answer(ctx, messages.ladder(seen))

    @ladder.command(description="Put this server on the ladder, under a name.")
    @app_commands.describe(name="The name that other servers will see.")
    async def join(self, ctx: Context, *, name: str) -> None:
        permissions.check_manager(ctx.author)
        shown = await self.app.run(service.join, guild_id(ctx), name)
        await log_deed(ctx.bot, ctx.author, f"joined the ladder as {escape(shown)}.")
        await ctx.send(
            f"This server has joined the ladder as **{escape(shown)}**. Other servers see that "
            "name and the crowd's record against the model, and nothing about any member."
        )

    @ladder.command(description="Take this server off the ladder.")
    async def leave(self, ctx: Context) -> None:
        permissions.check_manager(ctx.author)
        await self.app.run(service.leave, guild_id(ctx))
        await log_deed(ctx.bot, ctx.author, "took this server off the ladder.")
        await ctx.send("This server is off the ladder. Other servers see nothing of it.")
