"""The answers about players: a profile, progress, and the odds between two."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from functools import partial

from bot.core.app import App
from bot.core.words import counted
from bot.discord.answering import Tell
from bot.discord.attachments import read_files
from bot.discord.client import GuesseloBot
from bot.discord.components import ActionButton, view
from bot.discord.replies import Address, Answer
from bot.discord.text import escape
from bot.features.accounts import service as accounts
from bot.features.accounts.service import Handle
from bot.features.players.commands.requests import PredictRequest, ProfileRequest, ProgressRequest
from bot.features.players.messages import odds_wording, profile_wording, progress_wording
from bot.features.players.service import profiles, progress
from bot.features.players.service.files import games_of
from bot.features.players.service.predicting import predict, side_named
from bot.features.players.service.profiles import Sample
from bot.features.players.service.progress import Tracked
from bot.features.players.service.surveys import Surveys, runner
from bot.features.servers.commands.settings import scale_in
from games.names import same_name
from workers.drawing.odds import draw_odds


@dataclass(frozen=True)
class UnderProgress:
    """A hook: buttons for the findings, given the answer's id."""

    buttons: Callable[[App, int, Tracked], Awaitable[Sequence[ActionButton]]]


async def answer_profile(
    bot: GuesseloBot, request: ProfileRequest, address: Address, _tell: Tell
) -> Answer:
    app, member = bot.app, address.member
    sample = await _sample(app, request, member, profiles.PROFILE_GAMES)
    job = sample.profile_job(request.scale or scale_in(bot, address.guild))
    lines = profile_wording.profile(sample, await app.jobs.run(job, member), escape)
    if request.scale == "chesscom" and sample.site == "lichess" and not request.site:
        lines.append("-# For a Chess.com player's own games, add `site chesscom`.")
    return Answer("\n".join(lines))


async def answer_progress(
    bot: GuesseloBot, request: ProgressRequest, address: Address, tell: Tell
) -> Answer:
    app, member, count = bot.app, address.member, progress.check_count(request.games)
    own = await app.database.run(accounts.linked, member)
    if request.files:
        sample, unread = await _sample_in_file(bot, request, member, own)
    else:
        sample, unread = await _sample(app, request, member, count), 0
    newest = sample.games[0][0]
    scale = request.scale or ("fide" if newest.over_the_board else scale_in(bot, address.guild))
    async with AsyncExitStack() as guards:
        # Anyone can put a round's game in a file. Refusing an account would name a player.
        for game, _ in sample.games if request.files else ():
            await guards.enter_async_context(app.unless_secret(game, member))
        profile = await app.jobs.run(sample.profile_job(scale), member)
        tracked = await progress.track(
            sample,
            profile,
            Surveys(app.cache, app.jobs.workers, runner(app.jobs, member)),
            lambda found: tell(progress_wording.so_far(sample, profile, found, escape)),
            partial(app.is_secret, member=member),
        )
    is_own = any(
        same_name(each.name, sample.name) and sample.site in (None, each.site) for each in own
    )
    tracked = replace(tracked, owner=member if is_own else None)
    lines = progress_wording.progress_lines(tracked, escape, "**{}**".format, examples=False)
    lines += [f"-# {counted(unread, 'game')} in the file could not be read."] if unread else []
    image = await app.pictures.draw_here(progress_wording.progress_picture(tracked))
    hooks = app.features.hooks(UnderProgress)
    buttons = [each for hook in hooks for each in await hook.buttons(app, address.id, tracked)]
    described = " ".join(progress_wording.progress_lines(tracked))
    return Answer("\n".join(lines), image, described, view(*buttons) if buttons else None)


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


async def _sample_in_file(
    bot: GuesseloBot, request: ProgressRequest, member: int, own: Sequence[Handle]
) -> tuple[Sample, int]:
    """With how many of the player's games could not be read."""
    async with bot.app.readers.reading_for(member) as reader:
        (text,) = await read_files(bot, reader, request.files, required=True)
        names = [each.name for each in own]
        name, games, unread = await reader(games_of, text, request.user, names, request.games)
    return profiles.from_games(games, name, request.speed, request.games), unread
