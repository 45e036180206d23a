"""Each server's seasons, and the champion roles that the bot has given."""

import sqlite3
from datetime import date
from typing import NamedTuple

from bot.core.storage.database import Connection
from bot.core.storage.deletion import Deletion
from bot.core.storage.schedule import HOUR, Timetable
from bot.features.seasons.rules.seasons import LEAST_ROUNDS, LONGEST_DAYS, Length, Season
from bot.features.seasons.store import sit_outs
from bot.features.servers import store as guilds


class Crown(NamedTuple):
    member: int
    role: int


def current(db: Connection, guild: int) -> Season:
    return numbered(db, guild, guilds.season_of(db, guild))


def numbered(db: Connection, guild: int, number: int) -> Season:
    query = "SELECT * FROM seasons WHERE guild = ? AND number = ?"
    row = db.execute(query, (guild, number)).fetchone()
    return _season(row) if row else Season(guild, number)


def by_id(db: Connection, season_id: int) -> Season | None:
    row = db.execute("SELECT * FROM seasons WHERE id = ?", (season_id,)).fetchone()
    return _season(row) if row else None


def save(db: Connection, season: Season, ends: float | None) -> int:
    """Returns its id. The server's current season is the highest that was saved."""
    guilds.enrol(db, season.guild)
    query = "UPDATE guilds SET season = max(season, ?) WHERE id = ?"
    db.execute(query, (season.number, season.guild))
    days = (day and day.isoformat() for day in (season.first_day, season.last_day))
    every = season.every and f"{season.every.count} {season.every.unit}"
    row = db.execute(
        """INSERT INTO seasons
        (guild, number, name, first_day, last_day, every, channel, ends, least_rounds)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (guild, number) DO UPDATE SET name = excluded.name,
            last_day = excluded.last_day, every = excluded.every, channel = excluded.channel,
            ends = excluded.ends, least_rounds = excluded.least_rounds
        RETURNING id""",
        (
            *(season.guild, season.number, season.name, *days, every, season.channel),
            *(ends, season.least_rounds),
        ),
    ).fetchone()
    return int(row["id"])


def crowns_in(db: Connection, guild: int) -> list[Crown]:
    rows = db.execute("SELECT member, role FROM crowns WHERE guild = ?", (guild,))
    return [Crown(*row) for row in rows]


def guilds_crowning(db: Connection, member: int) -> list[int]:
    rows = db.execute("SELECT DISTINCT guild FROM crowns WHERE member = ?", (member,))
    return [guild for (guild,) in rows]


def add_crown(db: Connection, guild: int, crown: Crown) -> None:
    db.execute("INSERT OR IGNORE INTO crowns VALUES (?, ?, ?)", (guild, *crown))


def delete_crown(db: Connection, guild: int, crown: Crown) -> None:
    db.execute("DELETE FROM crowns WHERE guild = ? AND member = ? AND role = ?", (guild, *crown))


def _season(row: sqlite3.Row) -> Season:
    first, last = (day and date.fromisoformat(day) for day in (row["first_day"], row["last_day"]))
    every = None
    if row["every"]:
        count, unit = row["every"].split()
        every = Length(int(count), unit)
    least = row["least_rounds"] or LEAST_ROUNDS
    return Season(
        row["guild"], row["number"], row["name"], last, every, row["channel"], first, least
    )


SEASON_ENDS = Timetable("seasons", "ends", "ends IS NOT NULL", (LONGEST_DAYS + 3) * 24 * HOUR)


DELETION = Deletion(
    keeping=[sit_outs.KEEPING],
    # In the database in use, the note of a role goes once the role has been taken back.
    only_in_copies=["DELETE FROM crowns WHERE member = :member"],
    expired=sit_outs.drop_expired,
)
