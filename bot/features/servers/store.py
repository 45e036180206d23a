"""Each server's settings, season and member flags."""

from typing import Literal

from pydantic import TypeAdapter

from bot.core.storage.aliases import alias
from bot.core.storage.database import Connection
from bot.core.storage.deletion import Deletion, some_rows
from bot.features.servers.rules.settings import GuildSettings

Flag = Literal["barred", "ping"]
_SETTINGS = TypeAdapter(GuildSettings)


def enrol(db: Connection, guild: int) -> None:
    db.execute("INSERT OR IGNORE INTO guilds (id) VALUES (?)", (guild,))


def settings_of(db: Connection, guild: int) -> GuildSettings:
    row = db.execute("SELECT settings FROM guilds WHERE id = ?", (guild,)).fetchone()
    return _SETTINGS.validate_json(row["settings"]) if row else GuildSettings()


def all_settings(db: Connection) -> dict[int, GuildSettings]:
    rows = db.execute("SELECT id, settings FROM guilds")
    return {guild: _SETTINGS.validate_json(settings) for guild, settings in rows}


def save_settings(db: Connection, guild: int, settings: GuildSettings) -> None:
    enrol(db, guild)
    saved = _SETTINGS.dump_json(settings).decode()
    db.execute("UPDATE guilds SET settings = ? WHERE id = ?", (saved, guild))


def set_next_daily(db: Connection, guild: int, moment: float | None) -> None:
    db.execute("UPDATE guilds SET next_daily = ? WHERE id = ?", (moment, guild))


def set_next_series(db: Connection, guild: int, moment: float | None) -> None:
    db.execute("UPDATE guilds SET next_series = ? WHERE id = ?", (moment, guild))


def set_next_recap(db: Connection, guild: int, moment: float | None) -> None:
    db.execute("UPDATE guilds SET next_recap = ? WHERE id = ?", (moment, guild))


def count_daily_times(db: Connection) -> int:
    """How many different moments the next daily games are due at."""
    query = "SELECT count(DISTINCT next_daily) FROM guilds WHERE left_at IS NULL"
    return int(db.execute(query).fetchone()[0])


def season_of(db: Connection, guild: int) -> int:
    row = db.execute("SELECT season FROM guilds WHERE id = ?", (guild,)).fetchone()
    return int(row["season"]) if row else 1


def note_welcomed(db: Connection, guild: int) -> bool:
    """False if it had been."""
    enrol(db, guild)
    query = "UPDATE guilds SET welcomed = 1 WHERE id = ? AND NOT welcomed"
    return db.execute(query, (guild,)).rowcount > 0


def set_flag(db: Connection, guild: int, flag: Flag, member: int, *, on: bool) -> None:
    enrol(db, guild)
    if on:
        db.execute("INSERT OR IGNORE INTO member_flags VALUES (?, ?, ?)", (guild, flag, member))
    else:
        query = "DELETE FROM member_flags WHERE guild = ? AND flag = ? AND member IN (?, ?)"
        db.execute(query, (guild, flag, member, alias(member)))


def has_flag(db: Connection, guild: int, flag: Flag, member: int) -> bool:
    query = "SELECT 1 FROM member_flags WHERE guild = ? AND flag = ? AND member IN (?, ?)"
    return db.execute(query, (guild, flag, member, alias(member))).fetchone() is not None


def flagged(db: Connection, guild: int, flag: Flag) -> list[int]:
    query = "SELECT member FROM member_flags WHERE guild = ? AND flag = ?"
    return [row["member"] for row in db.execute(query, (guild, flag))]


DELETION = Deletion(
    keeping=[
        """UPDATE OR REPLACE member_flags SET member = alias(:member)
        WHERE member = :member AND flag = 'barred'"""
    ],
    of_member=["DELETE FROM member_flags WHERE member = :member AND flag != 'barred'"],
    of_server=[some_rows("member_flags", "guild, flag, member")],
)
