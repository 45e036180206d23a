"""A show's own state: its keys, its Twitch channel, and the ply on screen."""

import re
import secrets
from dataclasses import dataclass

from bot.rounds import rules
from bot.rounds.options import Options
from bot.rounds.records import ONLY, Guess, Round, guess_of, latest_in_series, report_of
from bot.storage import guilds
from bot.storage.database import Connection
from games.errors import InputError

LONGEST_DELAY = 120


class UnknownKeyError(InputError):
    def __init__(self) -> None:
        super().__init__("This link is not valid. It may have been replaced.")


@dataclass(frozen=True)
class Show:
    guild: int
    overlay_key: str
    host_key: str
    series: int | None
    twitch: str | None
    delay: int
    ply: int


def twitch_channel(text: str | None) -> str | None:
    if not text:
        return None
    found = re.fullmatch(r"(?:.*twitch\.tv/|[#@])?([a-z0-9_]{2,25})/?", text.strip().lower())
    if not found:
        raise InputError("That is not a Twitch channel's name.")
    return found[1]


def show_in(db: Connection, guild: int) -> Show | None:
    row = db.execute("SELECT * FROM shows WHERE guild = ?", (guild,)).fetchone()
    return Show(**row) if row else None


def show_by_key(db: Connection, key: str, *, as_host: bool) -> Show:
    column = "host_key" if as_host else "overlay_key"
    row = db.execute(f"SELECT * FROM shows WHERE {column} = ?", (key,)).fetchone()
    if not row:
        raise UnknownKeyError
    return Show(**row)


def round_on_air(db: Connection, show: Show) -> Round | None:
    return latest_in_series(db, show.series) if show.series else None


def is_live(db: Connection, show: Show) -> bool:
    return bool(db.execute("SELECT 1 FROM series WHERE id = ? AND live", (show.series,)).fetchone())


def on_twitch(db: Connection) -> dict[int, tuple[str, int]]:
    """By server: the channel of each live show, and its latest round."""
    rows = db.execute(
        """SELECT shows.guild, twitch, max(rounds.id) FROM shows
        JOIN series ON series.id = shows.series JOIN rounds ON rounds.series = series.id
        WHERE live AND twitch IS NOT NULL GROUP BY shows.guild"""
    )
    return {guild: (channel, round_id) for guild, channel, round_id in rows}


def replace_keys(db: Connection, guild: int) -> Show:
    guilds.enrol(db, guild)
    row = db.execute(
        """INSERT INTO shows (guild, overlay_key, host_key) VALUES (?, ?, ?) ON CONFLICT (guild)
        DO UPDATE SET overlay_key = excluded.overlay_key, host_key = excluded.host_key
        RETURNING *""",
        (guild, secrets.token_urlsafe(24), secrets.token_urlsafe(24)),
    ).fetchone()
    return Show(**row)


def tune(db: Connection, guild: int, twitch: str | None, delay: int) -> None:
    if not 0 <= delay <= LONGEST_DELAY:
        raise InputError(f"The stream delay is from 0 to {LONGEST_DELAY} seconds.")
    db.execute("UPDATE shows SET twitch = ?, delay = ? WHERE guild = ?", (twitch, delay, guild))


def start(
    db: Connection, guild: int, channel: int | None, host: int | None, options: Options, now: float
) -> None:
    if is_live(db, show_in(db, guild) or replace_keys(db, guild)):
        raise InputError("This server already has a show running. End it first.")
    series = rules.start(db, "show", guild, channel, host, options, now).series
    db.execute("UPDATE shows SET series = ?, ply = 0 WHERE guild = ?", (series, guild))


def end(db: Connection, guild: int) -> None:
    show = show_in(db, guild)
    if not show or not show.series or not is_live(db, show):
        raise InputError("No show is running.")
    rules.end_series(db, show.series)


def act(db: Connection, key: str, round_id: int, action: str, value: int, now: float) -> None:
    """One of the host's acts. `round_id` keeps a double click from reaching the next round."""
    show = show_by_key(db, key, as_host=True)
    round_ = round_on_air(db, show)
    if round_ is None or round_.id != round_id:
        raise InputError("That round is over.")
    if action == "step":
        ply = min(max(value, 0), len(report_of(db, round_).game.moves))
        db.execute("UPDATE shows SET ply = ? WHERE guild = ?", (ply, show.guild))
    elif action == "guess":
        if round_.state != "open" or round_.deadline is not None:
            raise InputError(rules.CLOSED)
        rules.guess_from_outside(db, round_.id, [(now, Guess("host", ONLY, "The host", value))])
    elif action == "lock":
        if round_.state == "open" and guess_of(db, round_.id, "host", ONLY) is None:
            raise InputError("Make your own guess first.")
        rules.lock_at(db, round_.id, now + show.delay)
        rules.close_due(db, now)
    elif action == "reveal":
        rules.reveal_early(db, round_.id, now)
    elif action == "next":
        if round_.in_play or not is_live(db, show):
            raise InputError("Reveal this round first." if round_.in_play else "The show is over.")
        rules.open_next(db, round_.series, now)
        db.execute("UPDATE shows SET ply = 0 WHERE guild = ?", (show.guild,))
    else:
        raise InputError("There is no such action.")
