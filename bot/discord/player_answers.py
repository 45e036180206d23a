"""The answers about players: a profile, progress, and the odds between two."""

import asyncio
from collections.abc import Callable
from functools import partial

from bot import odds_wording, profile_wording
from bot.app import App
from bot.discord.replies import Answer
from bot.discord.requests import PredictRequest, ProfileRequest, ProgressRequest
from bot.discord.text import escape
from bot.progress_wording import progress_lines, progress_picture
from bot.service import players, profiles, progress
from bot.service.players import Handle
from bot.service.predicting import predict, side_named
from bot.service.profiles import Sample
from models.rating.scales import Scale
from workers.drawing.odds import draw_odds
from workers.jobs import ProfileJob


async def answer_profile(
    app: App, request: ProfileRequest, member: int, servers_scale: Scale | None
) -> Answer:
    sample = await _sample(app, request, member, profiles.PROFILE_GAMES)
    job = ProfileJob(games=sample.games, scale=request.scale or servers_scale)
    lines = profile_wording.profile(sample, await app.jobs.run(job, member), escape)
    if request.scale == "chesscom" and sample.site == "lichess" and not request.site:
        lines.append("-# For a Chess.com player's own games, add `site chesscom`.")
    return Answer("\n".join(lines))


async def answer_progress(
    app: App,
    request: ProgressRequest,
    member: int,
    servers_scale: Scale | None,
    tell: Callable[[str], None],
) -> Answer:
    sample = await _sample(app, request, member, progress.check_count(request.games))
    tracked = await progress.track(
        sample,
        request.scale or servers_scale,
        partial(app.jobs.score, member=member),
        lambda done, total: tell(f"Reviewing game {done + 1} of {total}…"),
        partial(app.is_secret, member=member),
    )
    first, *rest = progress_lines(tracked, escape)
    image = await app.pictures.draw_here(progress_picture(tracked))
    return Answer("\n".join([f"**{first}**", *rest]), image, " ".join(progress_lines(tracked)))


async def answer_predict(app: App, request: PredictRequest, member: int) -> Answer:
    async def side(text: str) -> int | Handle:
        if players.MENTION.fullmatch(text.strip()):
            return await app.database.run(players.one_meant, member, text, request.site)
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
        players.one_meant, member, request.user, request.site, request.scale
    )
    return await profiles.fetch(app.finder.sites, handle, request.speed, count)
