"""Starting and ending a show, and its links."""

from discord import app_commands
from discord.ext import commands

from bot.discord import permissions
from bot.discord.client import GuesseloBot
from bot.discord.context import Context, guild_id, send_privately
from bot.features.host_log.commands import log_deed
from bot.features.servers.commands.access import check_host
from bot.features.servers.rules.options import Options
from bot.features.shows.pages.director import Director
from bot.features.shows.pages.server import links
from bot.features.shows.rules import Show
from bot.features.shows.service import shows
from games.errors import InputError


class Showing(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.app = bot.app

    @commands.hybrid_group(description="Guess-the-Elo on stream.")
    @commands.guild_only()
    async def show(self, ctx: Context) -> None:
        raise InputError("Use show start, show end, show links or show revoke.")

    @show.command(description="Start a show in this channel.")
    @app_commands.describe(
        games="How many games.",
        twitch="A Twitch channel whose chat plays along.",
        delay="Seconds that viewers may be behind the stream.",
    )
    async def start(
        self, ctx: Context, games: int = 5, twitch: str | None = None, delay: int = 10
    ) -> None:
        await self._check(ctx)
        permissions.check_can_post(ctx.channel)
        show = await self.app.part(Director).start(
            guild_id(ctx),
            ctx.channel.id,
            ctx.author.id,
            Options(rounds=games),
            shows.twitch_channel(twitch),
            delay,
        )
        await log_deed(ctx.bot, ctx.author, f"started a show in <#{ctx.channel.id}>.")
        await self._send_links(ctx, show)

    @show.command(description="End the show.")
    async def end(self, ctx: Context) -> None:
        check_host(ctx)
        await self.app.run(shows.end, guild_id(ctx), self.app.clock())
        await log_deed(ctx.bot, ctx.author, "ended the show.")
        await ctx.send("The show has ended.")

    @show.command(name="links", description="Get the overlay's and the host's links again.")
    async def show_links(self, ctx: Context) -> None:
        await self._check(ctx)
        show = await self.app.run(shows.show_in, guild_id(ctx))
        await self._send_links(ctx, show)

    @show.command(description="Replace both links. The old ones stop working at once.")
    async def revoke(self, ctx: Context) -> None:
        await self._check(ctx)
        show = await self.app.run(shows.replace_keys, guild_id(ctx))
        await log_deed(ctx.bot, ctx.author, "replaced the show's links.")
        await self._send_links(ctx, show)

    async def _check(self, ctx: Context) -> None:
        check_host(ctx)
        if self.app.settings.guesselo_show_port is None:
            raise InputError("Shows are off. Whoever runs this bot can turn them on.")
        await ctx.defer(ephemeral=True)

    async def _send_links(self, ctx: Context, show: Show) -> None:
        overlay, host = links(self.app.settings, show)
        await send_privately(
            ctx,
            f"Overlay, for an OBS browser source of 1920 × 1080: ||{overlay}||\n"
            f"Your controls; keep this link off the stream: ||{host}||",
        )
