"""A show's life: starting and ending it, its links, and its Twitch channel."""

import re
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.core.storage.database import Connection
from bot.features.rounds.rules.guesses import Guess
from bot.features.rounds.rules.round import Round
from bot.features.rounds.service import rounds
from bot.features.rounds.store import guesses
from bot.features.rounds.store import rounds as stored_rounds
from bot.features.servers import store as guilds
from bot.features.servers.rules.options import Options
from bot.features.shows import store
from bot.features.shows.rules import LONGEST_DELAY, SHOW, UNNAMED_VIEWER, Show
from games.errors import InputError


class UnknownKeyError(InputError):
    def __init__(self) -> None:
        super().__init__("This link is not valid. It may have been replaced.")


def twitch_channel(text: str | None) -> str | None:
    if not text:
        return None
    found = re.fullmatch(
        r"(?:.*twitch\.tv/(?:popout/)?|[#@])?([a-z0-9_]{2,25})(?:/chat)?/?(?:\?\S*)?",
        text.strip().lower(),
    )
    if not found:
        raise InputError("That is not a Twitch channel's name.")
    return found[1]


def checked_delay(delay: int) -> int:
    if not 0 <= delay <= LONGEST_DELAY:
        raise InputError(f"The stream delay is from 0 to {LONGEST_DELAY} seconds.")
    return delay


def new_key() -> str:
    return secrets.token_urlsafe(24)


def show_in(db: Connection, guild: int) -> Show:
    """A server that has had no show gets its keys now."""
    return store.in_guild(db, guild) or replace_keys(db, guild)


def by_key(db: Connection, key: str, *, as_host: bool) -> Show:
    show = store.by_key(db, key, as_host=as_host)
    if show is None:
        raise UnknownKeyError
    return show


def latest_round(db: Connection, show: Show) -> Round | None:
    return stored_rounds.latest_in_series(db, show.series) if show.series else None


def is_live(db: Connection, show: Show) -> bool:
    round_ = latest_round(db, show)
    return bool(round_ and round_.series.live)


def on_twitch(db: Connection) -> dict[int, tuple[str, int]]:
    """By server: the channel of each live show, and its latest round."""
    return store.on_twitch(db)


def replace_keys(db: Connection, guild: int) -> Show:
    return set_keys(db, guild, new_key(), new_key())


def set_keys(db: Connection, guild: int, overlay_key: str, host_key: str) -> Show:
    guilds.enrol(db, guild)
    show = store.in_guild(db, guild) or Show(guild, "", "")
    return _saved(db, replace(show, overlay_key=overlay_key, host_key=host_key))


def set_twitch(db: Connection, guild: int, channel: str | None, delay: int) -> Show:
    """In the middle of a show, another channel's viewers take the place of the first one's."""
    show = show_in(db, guild)
    if show.series and show.twitch and channel and channel != show.twitch and is_live(db, show):
        store.change_channel(db, guild, show.series, show.twitch, channel)
    return _saved(db, replace(show, twitch=channel, delay=checked_delay(delay)))


def start(
    db: Connection, guild: int, channel: int | None, host: int | None, options: Options, now: float
) -> None:
    show = show_in(db, guild)
    if is_live(db, show):
        raise InputError("This server already has a show running. End it first.")
    series = rounds.start(db, SHOW, guild, channel, host, options, now).series
    store.save(db, replace(show.with_a_new_game(), series=series.id, twitch=None))


def end(db: Connection, guild: int, now: float) -> None:
    show = store.in_guild(db, guild)
    if not show or not show.series or not is_live(db, show):
        raise InputError("No show is running.")
    rounds.end_series(db, show.series, now)
    store.save(db, replace(show, view=None))


def guess_from_chat(
    db: Connection, channel: str, round_id: int, timed: Iterable[tuple[float, Guess]]
) -> None:
    round_ = rounds.load(db, round_id)
    show = show_in(db, round_.guild)
    if show.twitch == channel:
        begins = show.chat_counts_from(round_)
        rounds.guess_from_outside(db, round_id, [each for each in timed if each[0] >= begins])


def hide_viewer(db: Connection, guild: int, viewer: int) -> None:
    """A guess in play goes. Points stay, unnamed until their next guess: a time-out is brief."""
    show = store.in_guild(db, guild)
    if not (show and show.twitch and (round_ := latest_round(db, show))):
        return
    if round_.state.in_play and (made := guesses.made_by(db, round_.id, "twitch", viewer)):
        guesses.delete(db, round_.id, [made])
    store.rename_viewer(db, guild, viewer, UNNAMED_VIEWER)


def has_guesses_at_stake(db: Connection, show: Show) -> bool:
    return bool(show.series and is_live(db, show) and store.has_guesses(db, show.series))


def _saved(db: Connection, show: Show) -> Show:
    store.save(db, show)
    return show


def periods_of(
    db: Connection, round_: Round, _guesses: Sequence[Guess], _now: float
) -> tuple[str, ...]:
    show = store.in_guild(db, round_.guild)
    return show.periods_for(round_) if show else ()
