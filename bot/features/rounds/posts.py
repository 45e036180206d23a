"""Sends a round's posts. Any of them may be tried again after a crash."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

import discord

from bot.discord.delivery import Delivery
from bot.features.rounds.buttons import reveal_buttons, round_buttons
from bot.features.rounds.messages import opening, reveal, series_messages
from bot.features.rounds.messages.presenting import opening_extras, reveal_extras
from bot.features.rounds.rules.posts import PostKind
from bot.features.rounds.rules.state import State
from bot.features.rounds.service import daily, results, rounds
from bot.features.servers.commands.settings import settings_for

_PINGS_A_MESSAGE = 80
# discord.py would wait out any rate limit, however long, while other channels' posts queue.
_EDIT_SECONDS = 10
# A round's message may promise a deadline that is this much too early.
_DEADLINE_SLACK = 2
_NO_GAME = (
    "I could not get a game for that round. Try again later or with other options, "
    "or bring a game of your own with `/submit`."
)


async def note_refused(delivery: Delivery, _subject: int, _error: discord.HTTPException) -> None:
    if delivery.post.kind in (PostKind.OPENING, PostKind.REVEAL):
        await delivery.app.run(daily.note_interrupted, delivery.post.subject)


async def _send_opening(delivery: Delivery) -> None:
    app = delivery.app
    view = await app.run(rounds.view, delivery.post.subject)
    round_ = view.round
    if round_.message:
        return
    extras = await opening_extras(app, round_)
    delivery.token = extras.token
    if earlier := await delivery.sent_before(opening.question(round_)):
        await app.run(rounds.note_posted, round_.id, earlier.id, app.clock(), stale=True)
        return
    if round_.state is State.CANCELLED:
        return
    replay = await opening.replay(app.pictures, view)
    await delivery.turn()
    sent_at = app.clock()
    message = await delivery.send(
        "o",
        opening.status(replace(view, round=round_.seen_at(sent_at)), extras),
        file=replay.file(),
        view=round_buttons.under_opening(round_, extras),
        allowed_mentions=_calling(extras.calling),
    )
    # On a retry, Discord may have answered with the message of an earlier attempt.
    is_stale = delivery.is_retry or app.clock() - sent_at > _DEADLINE_SLACK
    seen = app.clock() if is_stale else sent_at
    await app.run(rounds.note_posted, round_.id, message.id, seen, stale=is_stale)


async def _send_ping(delivery: Delivery) -> None:
    round_ = await delivery.app.run(rounds.load, delivery.post.subject)
    members = await delivery.app.run(daily.members_to_ping, round_.guild)
    guild = delivery.bot.get_guild(round_.guild)
    role = guild and guild.get_role(settings_for(delivery.bot, guild).daily_role or 0)
    called = [f"<@&{role.id}>"] if role else []
    called += [f"<@{member}>" for member in members]
    mentions = discord.AllowedMentions(everyone=False, users=True, roles=[role] if role else False)
    for start in range(0, len(called) * (round_.state is State.OPEN), _PINGS_A_MESSAGE):
        text = "The daily game is up. " + " ".join(called[start : start + _PINGS_A_MESSAGE])
        if not await delivery.sent_before(text, after=round_.message or 0):
            await delivery.turn()
            await delivery.send(f"p{start // _PINGS_A_MESSAGE}-", text, allowed_mentions=mentions)


async def _refresh(delivery: Delivery) -> None:
    await delivery.turn()
    view = await delivery.app.run(rounds.view, delivery.post.subject)
    extras = await opening_extras(delivery.app, view.round)
    if view.round.message and not extras.token:
        async with asyncio.timeout(_EDIT_SECONDS):
            await delivery.channel.get_partial_message(view.round.message).edit(
                content=opening.status(view, extras),
                view=round_buttons.under_opening(view.round, extras),
            )


async def _send_reveal(delivery: Delivery) -> None:
    app = delivery.app
    result, report = await app.run(results.result_of, delivery.post.subject)
    extras = await reveal_extras(app, result)
    delivery.token = extras.token if extras else None
    if await delivery.sent_before(reveal.heading(result.round)):
        return
    text = reveal.text(result, extras)
    buttons = reveal_buttons.under_reveal(result, extras)
    plot = await reveal.plot(app.pictures, result, report, extras)
    await delivery.turn()
    try:
        await delivery.send("r", text, file=plot.file(), view=buttons)
    except discord.HTTPException as error:
        if error.status not in (400, 403, 413):
            raise
        await delivery.turn()
        await delivery.send("r", text, view=buttons)  # The words alone still tell the result.


async def _send_series_ending(delivery: Delivery) -> None:
    result = await delivery.app.run(results.series_at, delivery.post.subject)
    if not await delivery.sent_before(series_messages.early_ending_heading(result.round)):
        await delivery.turn()
        await delivery.send("e", series_messages.early_ending(result))


async def _send_no_game(delivery: Delivery) -> None:
    """Only the nonce guards it: in the history, an earlier round's would pass for this one."""
    await delivery.turn()
    await delivery.send("n", _NO_GAME)


def _calling(members: Sequence[int]) -> discord.AllowedMentions:
    users = list(map(discord.Object, members))
    return discord.AllowedMentions(everyone=False, roles=False, users=users or False)


DELIVERIES: dict[str, Callable[[Delivery], Awaitable[None]]] = {
    PostKind.OPENING: _send_opening,
    PostKind.PING: _send_ping,
    PostKind.REFRESH: _refresh,
    PostKind.REVEAL: _send_reveal,
    PostKind.SERIES_ENDING: _send_series_ending,
    PostKind.NO_GAME: _send_no_game,
}
