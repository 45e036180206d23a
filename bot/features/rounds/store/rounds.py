"""Series and their rounds."""

import sqlite3
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter

from bot.core.storage.database import Connection
from bot.features.rounds.rules.fairness import Unfair
from bot.features.rounds.rules.modes import Mode
from bot.features.rounds.rules.round import Round, Series
from bot.features.rounds.rules.state import State
from bot.features.servers.rules.options import Options

_OPTIONS = TypeAdapter(Options)


def add_series(db: Connection, series: Series) -> Series:
    """Returns it with its id."""
    (series_id,) = db.execute(
        """INSERT INTO series (guild, channel, mode, starter, options) VALUES (?, ?, ?, ?, ?)
        RETURNING id""",
        (
            *(series.guild, series.channel, series.mode.name, series.starter),
            _OPTIONS.dump_json(series.options).decode(),
        ),
    ).fetchone()
    rows = [(series_id, member) for member in series.players]
    db.executemany("INSERT INTO players VALUES (?, ?)", rows)
    return replace(series, id=series_id)


def save_series(db: Connection, series: Series) -> None:
    query = "UPDATE series SET live = ?, next_at = ?, channel = ? WHERE id = ?"
    db.execute(query, (series.live, series.next_at, series.channel, series.id))


def series_by_id(db: Connection, series: int) -> Series | None:
    return next(iter(_series_where(db, "id = ?", series)), None)


def live_in_channel(db: Connection, guild: int, channel: int | None) -> list[Series]:
    return _series_where(db, "live AND guild = ? AND channel IS ?", guild, channel)


def live_started_by(db: Connection, member: int | None, mode: Mode) -> list[Series]:
    return _series_where(db, "starter = ? AND mode = ? AND live", member, mode.name)


def add(db: Connection, round_: Round) -> Round:
    """Returns it with its id."""
    (round_id,) = db.execute(
        """INSERT INTO rounds (series, guild, position, game, fingerprint, scale, answer, model,
            opened, seconds, seen, deadline, day, unfair)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id""",
        (
            *(round_.series.id, round_.guild, round_.position, round_.game, round_.fingerprint),
            *(round_.scale, round_.answer, round_.model, round_.opened, round_.seconds),
            *(round_.seen, round_.deadline, round_.day, round_.unfair),
        ),
    ).fetchone()
    return replace(round_, id=round_id)


def save(db: Connection, round_: Round) -> None:
    db.execute(
        """UPDATE rounds SET state = ?, seen = ?, deadline = ?, message = ?, day = ?, periods = ?,
        interrupted = ? WHERE id = ?""",
        (
            *(round_.state, round_.seen, round_.deadline, round_.message, round_.day),
            *(" ".join(round_.periods), round_.interrupted, round_.id),
        ),
    )


def by_id(db: Connection, round_id: int) -> Round | None:
    return next(iter(_rounds_where(db, "id = ?", round_id)), None)


def latest_in_series(db: Connection, series: int) -> Round | None:
    return next(iter(_rounds_where(db, "series = ? ORDER BY position DESC LIMIT 1", series)), None)


def latest_daily(db: Connection, guild: int, state: State | None = None) -> Round | None:
    condition = """guild = ? AND day IS NOT NULL AND state = coalesce(?, state)
        ORDER BY day DESC LIMIT 1"""
    return next(iter(_rounds_where(db, condition, guild, state)), None)


def dailies_opened_after(db: Connection, guild: int, moment: float) -> list[Round]:
    return _rounds_where(db, "guild = ? AND day IS NOT NULL AND opened > ?", guild, moment)


def revealed_after(db: Connection, guild: int, round_id: int, limit: int) -> list[Round]:
    """Without head-to-head rounds, which are their players' own affair."""
    left_out = ", ".join(f"'{mode.name}'" for mode in db.features.hooks(Mode) if mode.head_to_head)
    # The plus keeps SQLite on the ids, which are in order already.
    condition = f"""id > ? AND +guild = ? AND state = 'revealed'
        AND (SELECT mode FROM series WHERE series.id = rounds.series) NOT IN ({left_out})
        ORDER BY id LIMIT ?"""
    return _rounds_where(db, condition, round_id, guild, limit)


def revealed_in_public(db: Connection, guild: int, numbers: range, limit: int) -> list[int]:
    modes = [each.name for each in db.features.hooks(Mode) if not each.invited_only]
    rows = db.execute(
        f"""SELECT rounds.id FROM series JOIN rounds ON rounds.series = series.id
        WHERE series.guild = ? AND mode IN ({", ".join("?" * len(modes))})
            AND +rounds.id BETWEEN ? AND ? AND state = 'revealed' LIMIT ?""",
        (guild, *modes, numbers[0], numbers[-1], limit),
    )
    return [number for (number,) in rows]


def _series_where(db: Connection, condition: str, *values: object) -> list[Series]:
    modes = {mode.name: mode for mode in db.features.hooks(Mode)}
    return [
        Series(
            id=row["id"],
            mode=modes[row["mode"]],
            guild=row["guild"],
            channel=row["channel"],
            starter=row["starter"],
            options=_OPTIONS.validate_json(row["options"]),
            players=_players(db, row["id"]),
            live=bool(row["live"]),
            next_at=row["next_at"],
        )
        for row in db.execute(f"SELECT * FROM series WHERE {condition}", values).fetchall()
    ]


def _players(db: Connection, series: int) -> frozenset[int]:
    rows = db.execute("SELECT member FROM players WHERE series = ?", (series,))
    return frozenset(member for (member,) in rows)


def _rounds_where(db: Connection, condition: str, *values: object) -> list[Round]:
    rows = db.execute(f"SELECT * FROM rounds WHERE {condition}", values).fetchall()
    return [_round(db, row) for row in rows]


def _round(db: Connection, row: sqlite3.Row) -> Round:
    fields: dict[str, Any] = dict(row) | {
        "series": series_by_id(db, row["series"]),
        "state": State(row["state"]),
        "unfair": row["unfair"] and Unfair(row["unfair"]),
        "periods": tuple((row["periods"] or "").split()),
    }
    del fields["guild"]
    return Round(**fields)
