"""The answers about players: a profile, progress, and the odds between two."""

import asyncio
from functools import partial

from bot.core.app import App
from bot.discord.answering import Tell
from bot.discord.client import GuesseloBot
from bot.discord.replies import Address, Answer
from bot.discord.text import escape
from bot.features.accounts import service as accounts
from bot.features.accounts.service import Handle
from bot.features.players.commands.requests import PredictRequest, ProfileRequest, ProgressRequest
from bot.features.players.messages import odds_wording, profile_wording
from bot.features.players.messages.progress_wording import progress_lines, progress_picture
from bot.features.players.service import profiles, progress
from bot.features.players.service.predicting import predict, side_named
from bot.features.players.service.profiles import Sample
from bot.features.servers.commands.settings import scale_in
from workers.drawing.odds import draw_odds
from workers.jobs import ProfileJob


async def answer_profile(
    bot: GuesseloBot, request: ProfileRequest, address: Address, _tell: Tell
) -> Answer:
    app, member = bot.app, address.member
    sample = await _sample(app, request, member, profiles.PROFILE_GAMES)
    job = ProfileJob(games=sample.games, scale=request.scale or scale_in(bot, address.guild))
    lines = profile_wording.profile(sample, await app.jobs.run(job, member), escape)
    if request.scale == "chesscom" and sample.site == "lichess" and not request.site:
        lines.append("-# For a Chess.com player's own games, add `site chesscom`.")
    return Answer("\n".join(lines))


async def answer_progress(
    bot: GuesseloBot, request: ProgressRequest, address: Address, tell: Tell
) -> Answer:
    app, member = bot.app, address.member
    sample = await _sample(app, request, member, progress.check_count(request.games))
    tracked = await progress.track(
        sample,
        request.scale or scale_in(bot, address.guild),
        partial(app.jobs.score, member=member),
        lambda done, total: tell(f"Reviewing game {done + 1} of {total}…"),
        partial(app.is_secret, member=member),
    )
    first, *rest = progress_lines(tracked, escape)
    image = await app.pictures.draw_here(progress_picture(tracked))
    return Answer("\n".join([f"**{first}**", *rest]), image, " ".join(progress_lines(tracked)))


async def answer_predict(
    bot: GuesseloBot, request: PredictRequest, address: Address, _tell: Tell
) -> Answer:
    app, member = bot.app, address.member

    async def side(text: str) -> int | Handle:
        if accounts.MENTION.fullmatch(text.strip()):
            return await app.database.run(accounts.one_meant, member, text, request.site)
        return side_named(text, request.site)

    sides = await side(request.white), await side(request.black)
    forecast = await predict(app.finder.sites, sides, request.speed, request.site)
    first, *rest = odds_wording.forecast(forecast, escape)
    picture = await asyncio.to_thread(draw_odds, forecast)
    return Answer("\n".join([f"**{first}**", *rest]), picture, f"{first}.")


async def _sample(
    app: App, request: ProfileRequest | ProgressRequest, member: int, count: int
) -> Sample:
    handle = await app.database.run(
        accounts.one_meant, member, request.user, request.site, request.scale
    )
    return await profiles.fetch(app.finder.sites, handle, request.speed, count)
