"""`profile`, `progress` and `predict`: the commands about players."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord.answering import Answering
from bot.discord.attachments import uploads
from bot.discord.client import GuesseloBot
from bot.discord.context import Context
from bot.discord.options import SCALE_HELP
from bot.discord.requests import Request
from bot.features.players.commands.requests import (
    PredictRequest,
    ProfileRequest,
    ProgressRequest,
    parse_predict_request,
    parse_profile_request,
    parse_progress_request,
)
from bot.features.players.service.profiles import PROFILE_GAMES
from bot.features.players.service.progress import MOST_GAMES
from games.errors import InputError
from games.game import Site, Speed
from models.scales import Scale

_SITE_HELP = "Where they play. Default: Lichess."
_PLAYER_HELP = {
    "user": "A username, a profile link or a @member. Default: your linked account.",
    "site": _SITE_HELP,
    "speed": "Default: their most played.",
    "scale": SCALE_HELP,
}
_SIDE_HELP = "A username, a @member, or a rating."


class Players(commands.Cog):
    def __init__(self, bot: GuesseloBot) -> None:
        self.answering = Answering(bot)

    @commands.command(name="profile")
    async def profile(self, ctx: Context, *, text: str = "") -> None:
        async def read() -> Request:
            if ctx.message.attachments:
                raise InputError("A profile reads an account. For a file of games, use progress.")
            return parse_profile_request(text)

        await self.answering.answer_message(ctx.message, read)

    @app_commands.command(name="profile", description="A rating from a player's last 20 games.")
    @app_commands.describe(**_PLAYER_HELP)
    async def slash_profile(
        self,
        interaction: discord.Interaction,
        user: str | None = None,
        speed: Speed | None = None,
        scale: Scale | None = None,
        site: Site | None = None,
    ) -> None:
        async def read() -> Request:
            return ProfileRequest(user=user, site=site, speed=speed, scale=scale)

        await self.answering.answer_interaction(interaction, read)

    @commands.command(name="progress")
    async def progress(self, ctx: Context, *, text: str = "") -> None:
        async def read() -> Request:
            return parse_progress_request(text, uploads(ctx.message.attachments))

        await self.answering.answer_message(ctx.message, read)

    @app_commands.command(name="progress", description="What to work on, from your last games.")
    @app_commands.describe(
        games=f"How many games. Default: {PROFILE_GAMES}.",
        file="A PGN file of games, in place of an account's.",
        **_PLAYER_HELP,
    )
    async def slash_progress(
        self,
        interaction: discord.Interaction,
        games: app_commands.Range[int, 2, MOST_GAMES] = PROFILE_GAMES,
        user: str | None = None,
        site: Site | None = None,
        speed: Speed | None = None,
        scale: Scale | None = None,
        file: discord.Attachment | None = None,
    ) -> None:
        async def read() -> Request:
            files = tuple(uploads([file]))
            return ProgressRequest(
                games=games, user=user, site=site, speed=speed, scale=scale, files=files
            )

        await self.answering.answer_interaction(interaction, read)

    @commands.command(name="predict")
    async def predict(self, ctx: Context, *, text: str = "") -> None:
        async def read() -> Request:
            return parse_predict_request(text)

        await self.answering.answer_message(ctx.message, read)

    @app_commands.command(name="predict", description="Win, draw and loss odds before a game.")
    @app_commands.describe(
        white=_SIDE_HELP, black=_SIDE_HELP, speed="Default: what both play most.", site=_SITE_HELP
    )
    async def slash_predict(
        self,
        interaction: discord.Interaction,
        white: str,
        black: str,
        speed: Speed | None = None,
        site: Site | None = None,
    ) -> None:
        async def read() -> Request:
            return PredictRequest(white=white, black=black, site=site, speed=speed)

        await self.answering.answer_interaction(interaction, read)
