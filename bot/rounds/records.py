"""Rounds and guesses as they are stored."""

from dataclasses import dataclass
from typing import Literal

from pydantic import TypeAdapter

from bot.rounds.options import Options
from bot.storage.database import Connection
from games.errors import InputError
from games.game import Site
from workers.report import Report

Kind = Literal["round", "daily", "practice", "show"]
State = Literal["open", "locked", "revealed", "cancelled", "void"]
Crowd = Literal["discord", "twitch", "host", "model", "median"]
# The member number of each crowd's median, and of the host and the model, who are one each.
DISCORD_MEDIAN, TWITCH_MEDIAN, ONLY = 0, 1, 0
OPTIONS, REPORT = TypeAdapter(Options), TypeAdapter(Report)
_SELECT = """
    SELECT rounds.id, series, rounds.guild, channel, kind, starter, position, game, fingerprint,
        scale, answer, model, state, shown, attempts, message, deadline, day, periods, options
    FROM rounds JOIN series ON series.id = rounds.series
"""


@dataclass(frozen=True)
class Round:
    """`answer` and `model` are secret until `state` is "revealed"."""

    id: int
    series: int
    guild: int
    channel: int | None
    kind: Kind
    starter: int | None
    position: int
    game: int
    fingerprint: str
    scale: Site
    answer: int
    model: int
    state: State
    shown: State | None
    attempts: int
    message: int | None
    deadline: float | None
    day: str | None
    periods: str | None
    options: Options

    @property
    def in_play(self) -> bool:
        return self.state in ("open", "locked")


@dataclass(frozen=True)
class Guess:
    crowd: Crowd
    member: int
    name: str
    guess: int
    points: int | None = None


def rounds_where(db: Connection, condition: str, *values: object) -> list[Round]:
    """`condition` is our own SQL, never a user's text."""
    rows = db.execute(f"{_SELECT} WHERE {condition}", values)
    return [Round(**{**row, "options": OPTIONS.validate_json(row["options"])}) for row in rows]


def round_by_id(db: Connection, round_id: int) -> Round:
    found = rounds_where(db, "rounds.id = ?", round_id)
    if not found:
        raise InputError("That round no longer exists.")
    return found[0]


def latest_in_series(db: Connection, series: int) -> Round | None:
    return next(iter(rounds_where(db, "series = ? ORDER BY position DESC LIMIT 1", series)), None)


def report_of(db: Connection, round_: Round) -> Report:
    """On the round's scale."""
    row = db.execute("SELECT report FROM pool WHERE id = ?", (round_.game,)).fetchone()
    return REPORT.validate_json(row["report"]).on(round_.scale)


def guesses_in(db: Connection, round_id: int) -> list[Guess]:
    query = "SELECT crowd, member, name, guess, points FROM guesses WHERE round = ?"
    return [Guess(*row) for row in db.execute(query, (round_id,))]


def guess_of(db: Connection, round_id: int, crowd: Crowd, member: int) -> int | None:
    query = "SELECT guess FROM guesses WHERE round = ? AND crowd = ? AND member = ?"
    row = db.execute(query, (round_id, crowd, member)).fetchone()
    return row["guess"] if row else None


def count_guesses(db: Connection, round_id: int, crowd: Crowd) -> int:
    query = "SELECT count(*) FROM guesses WHERE round = ? AND crowd = ?"
    return int(db.execute(query, (round_id, crowd)).fetchone()[0])
