"""Running a show: starting and ending it, its links, and what its host does."""

import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.rounds.guesses import HOST_ID, Guess, GuesserKind, Standing
from bot.rounds.modes import SHOW
from bot.rounds.options import Options
from bot.rounds.results import Result
from bot.rounds.round import Refusal, Round
from bot.rounds.show import LONGEST_DELAY, Show
from bot.rounds.state import State
from bot.service import boards, rounds
from bot.service.refusals import refuse
from bot.storage import guesses, guilds, shows, standings
from bot.storage import rounds as stored_rounds
from bot.storage.database import Connection
from games.errors import InputError
from workers.report import Report

AUDIENCES: tuple[GuesserKind, ...] = ("twitch", "discord")
_SIDES: tuple[GuesserKind, ...] = ("host", "median", "model")


class UnknownKeyError(InputError):
    def __init__(self) -> None:
        super().__init__("This link is not valid. It may have been replaced.")


@dataclass(frozen=True)
class Stage:
    """A show's round. Only `result` may be sent to a browser whole: it comes with the reveal."""

    report: Report
    counts: dict[GuesserKind, int]
    host_guess: int | None
    # The totals of the host, the model and each audience's median; and of each one's best member.
    score: list[Standing]
    leaders: dict[GuesserKind, list[Standing]]
    result: Result | None


def twitch_channel(text: str | None) -> str | None:
    if not text:
        return None
    found = re.fullmatch(r"(?:.*twitch\.tv/|[#@])?([a-z0-9_]{2,25})/?", text.strip().lower())
    if not found:
        raise InputError("That is not a Twitch channel's name.")
    return found[1]


def show_in(db: Connection, guild: int) -> Show:
    """A server that has had no show gets its keys now."""
    return shows.in_guild(db, guild) or replace_keys(db, guild)


def on_twitch(db: Connection) -> dict[int, tuple[str, int]]:
    """By server: the channel of each live show, and its latest round."""
    return shows.on_twitch(db)


def replace_keys(db: Connection, guild: int) -> Show:
    guilds.enrol(db, guild)
    show = shows.in_guild(db, guild) or Show(guild, "", "", None, None, 0, 0)
    overlay_key, host_key = secrets.token_urlsafe(24), secrets.token_urlsafe(24)
    return _saved(db, replace(show, overlay_key=overlay_key, host_key=host_key))


def set_twitch(db: Connection, guild: int, channel: str | None, delay: int) -> Show:
    if not 0 <= delay <= LONGEST_DELAY:
        raise InputError(f"The stream delay is from 0 to {LONGEST_DELAY} seconds.")
    return _saved(db, replace(show_in(db, guild), twitch=channel, delay=delay))


def start(
    db: Connection, guild: int, channel: int | None, host: int | None, options: Options, now: float
) -> None:
    show = show_in(db, guild)
    if _is_live(db, show):
        raise InputError("This server already has a show running. End it first.")
    series = rounds.start(db, SHOW, guild, channel, host, options, now).series
    _saved(db, replace(show, series=series.id, ply=0))


def resume_or_clear(db: Connection, guild: int, *, restart: bool) -> Show | None:
    """The server's show if it is unfinished. Else all its data is cleared for a new one."""
    show = shows.in_guild(db, guild)
    if show and not restart and _is_live(db, show):
        return show
    guilds.delete(db, guild)
    guilds.enrol(db, guild)
    return None


def end(db: Connection, guild: int, now: float) -> None:
    show = shows.in_guild(db, guild)
    if not show or not show.series or not _is_live(db, show):
        raise InputError("No show is running.")
    rounds.end_series(db, show.series, now)


def on_air(db: Connection, key: str, *, as_host: bool) -> tuple[Show, Round | None, Stage | None]:
    """There is no stage before the first round, or for one that was cancelled or voided."""
    show = _by_key(db, key, as_host=as_host)
    round_ = _latest_round(db, show)
    if round_ is None or round_.state in (State.CANCELLED, State.VOID):
        return show, round_, None
    host_guess = guesses.made_by(db, round_.id, "host", HOST_ID)
    stage = Stage(
        report=rounds.report_of(db, round_),
        counts={kind: guesses.count(db, round_.id, kind) for kind in AUDIENCES},
        host_guess=host_guess.guess if host_guess and as_host else None,
        score=standings.series_totals(db, round_.series, _SIDES, 2 + len(AUDIENCES)),
        leaders={
            each: standings.series_totals(db, round_.series, (each,), 1) for each in AUDIENCES
        },
        result=boards.result_of(db, round_.id)[0] if round_.state is State.REVEALED else None,
    )
    return show, round_, stage


def act(db: Connection, key: str, round_id: int, action: str, value: int, now: float) -> None:
    """One of the host's acts. `round_id` keeps a double click from reaching the next round."""
    show = _by_key(db, key, as_host=True)
    round_ = _latest_round(db, show)
    if round_ is None or round_.id != round_id:
        raise InputError("That round is over.")
    if action not in _ACTS:
        raise InputError("There is no such action.")
    _ACTS[action](db, show, round_, value, now)


def _step(db: Connection, show: Show, round_: Round, ply: int, _now: float) -> None:
    last = len(rounds.report_of(db, round_).game.moves)
    _saved(db, replace(show, ply=min(max(ply, 0), last)))


def _guess(db: Connection, _show: Show, round_: Round, value: int, now: float) -> None:
    is_locking = round_.state is not State.OPEN or round_.deadline is not None
    refuse(Refusal.CLOSED if is_locking else None)
    rounds.guess_from_outside(db, round_.id, [(now, Guess("host", HOST_ID, "The host", value))])


def _lock(db: Connection, show: Show, round_: Round, _value: int, now: float) -> None:
    if round_.state is not State.OPEN:
        return
    if guesses.made_by(db, round_.id, "host", HOST_ID) is None:
        raise InputError("Make your own guess first.")
    round_ = round_.locking_at(now + show.delay)
    stored_rounds.save(db, round_)
    if round_.is_past_deadline(now):
        rounds.close(db, round_.id, now)


def _reveal(db: Connection, _show: Show, round_: Round, _value: int, now: float) -> None:
    if round_.state.in_play:
        rounds.reveal_early(db, round_.id, now)


def _next(db: Connection, show: Show, round_: Round, _value: int, now: float) -> None:
    if round_.state.in_play:
        raise InputError("Reveal this round first.")
    if not round_.series.live:
        raise InputError("The show is over.")
    rounds.open_next(db, round_.series, now)
    _saved(db, replace(show, ply=0))


_ACTS: dict[str, Callable[[Connection, Show, Round, int, float], None]] = {
    "step": _step,
    "guess": _guess,
    "lock": _lock,
    "reveal": _reveal,
    "next": _next,
}


def _by_key(db: Connection, key: str, *, as_host: bool) -> Show:
    show = shows.by_key(db, key, as_host=as_host)
    if show is None:
        raise UnknownKeyError
    return show


def _latest_round(db: Connection, show: Show) -> Round | None:
    return stored_rounds.latest_in_series(db, show.series) if show.series else None


def _is_live(db: Connection, show: Show) -> bool:
    round_ = _latest_round(db, show)
    return bool(round_ and round_.series.live)


def _saved(db: Connection, show: Show) -> Show:
    shows.save(db, show)
    return show
