"""Seasons and their champions."""

from discord import app_commands
from discord.ext import commands

from bot.discord import components, permissions
from bot.discord.client import GuesseloBot
from bot.discord.context import Context, guild_id
from bot.discord.errors import RefusedError
from bot.discord.text import clip, escape
from bot.features.host_log.commands import log_deed
from bot.features.seasons import buttons as seasons_buttons
from bot.features.seasons.commands import suggestions
from bot.features.seasons.messages import figures, season_messages
from bot.features.seasons.rules.seasons import Season, Terms
from bot.features.seasons.service import seasons
from bot.features.seasons.service.season_input import parse_terms, split_least_rounds, split_terms
from bot.features.servers.commands.access import check_host
from games.errors import InputError

_CHAMPIONS_SHOWN = 12
_TERMS = {
    "name": "What it is called, such as Winter Cup.",
    "until": "Its last day, such as 31 March, or “off”.",
    "every": "A length that repeats, such as month or 2 weeks, or “off”.",
    "least": "How many rounds a member must play for a place.",
}


class Seasons(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.app = bot.app

    @commands.hybrid_group(
        fallback="show",
        description="This season, or a past one's podium.",
        extras={"takes_chat": True},
    )
    @commands.guild_only()
    @app_commands.describe(number="A past season's number.")
    async def season(self, ctx: Context, number: int | None = None) -> None:
        guild = guild_id(ctx)
        summary = await self.app.run(seasons.summary, guild, number)
        if summary.is_over:
            board = seasons_buttons.season_board("Final leaderboard", summary.season.number)
            buttons = [board] if summary.players else []
            await seasons_buttons.answer(ctx, season_messages.closed_season(summary), buttons)
            return
        reigning = next(iter(await self.app.run(seasons.champions, guild, 1)), None)
        await ctx.send(
            season_messages.running_season(summary, reigning),
            view=components.view(seasons_buttons.season_board("Leaderboard")),
        )

    @season.command(name="start", description="Close this season and start the next.")
    @app_commands.describe(**_TERMS)
    @app_commands.autocomplete(every=suggestions.season_lengths)
    async def start_season(
        self,
        ctx: Context,
        *,
        name: str = "",
        until: str = "",
        every: str = "",
        least: int | None = None,
    ) -> None:
        terms = await self._terms(ctx, name, until, every, least)
        season, is_announced = await self.app.run(
            seasons.start_next, guild_id(ctx), ctx.channel.id, terms, self.app.clock()
        )
        await log_deed(ctx.bot, ctx.author, f"closed the season and started {_title(season)}.")
        text = f"{_title(season)} has begun. {season_messages.terms(season)}"
        # Where there is a closing post, it tells the channel.
        if ctx.interaction or not is_announced:
            await ctx.send(f"{text} The all-time board keeps everything.", ephemeral=is_announced)

    @season.command(name="set", description="Give this season a name, an end or a length.")
    @app_commands.describe(**_TERMS)
    @app_commands.autocomplete(every=suggestions.season_lengths)
    async def set_season(
        self,
        ctx: Context,
        *,
        name: str = "",
        until: str = "",
        every: str = "",
        least: int | None = None,
    ) -> None:
        terms = await self._terms(ctx, name, until, every, least)
        if terms == Terms():
            raise InputError("Give a name, an end or a length: season set Winter Cup every month.")
        season = await self.app.run(
            seasons.set_terms, guild_id(ctx), ctx.channel.id, terms, self.app.clock()
        )
        await log_deed(
            ctx.bot, ctx.author, f"set {_title(season)}. {season_messages.terms(season)}"
        )
        where = f" Its closing post goes to <#{season.channel}>." if season.last_day else ""
        await ctx.send(f"This is {_title(season)}. {season_messages.terms(season)}{where}")

    @commands.hybrid_command(description="Past seasons and who won them.", aliases=["seasons"])
    @commands.guild_only()
    async def champions(self, ctx: Context) -> None:
        found = await self.app.run(seasons.champions, guild_id(ctx), _CHAMPIONS_SHOWN)
        await ctx.send(clip(season_messages.champions(found)))

    async def _terms(
        self, ctx: Context, name: str, until: str, every: str, least: int | None
    ) -> Terms:
        """A typed command's words all arrive as the name."""
        check_host(ctx)
        if not ctx.interaction:
            name, least = split_least_rounds(name)
        words = (name, until, every) if ctx.interaction else split_terms(name)
        today = await self.app.run(seasons.today_in, guild_id(ctx), self.app.clock())
        terms = parse_terms(*words, today, least)
        if lack := permissions.lacking(ctx.channel):
            raise RefusedError(lack)
        return terms


def _title(season: Season) -> str:
    return f"**{escape(figures.season_title(season))}**"
