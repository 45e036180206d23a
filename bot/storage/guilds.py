"""Each server's settings, season and member flags."""

from dataclasses import dataclass
from datetime import time
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter

from bot.storage.database import Connection
from games.game import Site

NO_GUILD = 0
Flag = Literal["barred", "ping"]


@dataclass(frozen=True)
class GuildSettings:
    """No `channels` means all of them. No `scale` means each game's own."""

    channels: tuple[int, ...] = ()
    host_role: int | None = None
    prefix: str = "!"
    time_zone: str = "UTC"
    round_seconds: int = 120
    scale: Site | None = None
    daily_time: time | None = None
    daily_channel: int | None = None

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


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


def season_of(db: Connection, guild: int) -> int:
    row = db.execute("SELECT season FROM guilds WHERE id = ?", (guild,)).fetchone()
    return int(row["season"]) if row else 1


def start_season(db: Connection, guild: int) -> int:
    enrol(db, guild)
    db.execute("UPDATE guilds SET season = season + 1 WHERE id = ?", (guild,))
    return season_of(db, guild)


def set_flag(db: Connection, guild: int, flag: Flag, member: int, *, on: bool) -> None:
    enrol(db, guild)
    if on:
        db.execute("INSERT OR IGNORE INTO member_flags VALUES (?, ?, ?)", (guild, flag, member))
    else:
        query = "DELETE FROM member_flags WHERE guild = ? AND flag = ? AND member = ?"
        db.execute(query, (guild, flag, member))


def has_flag(db: Connection, guild: int, flag: Flag, member: int) -> bool:
    query = "SELECT 1 FROM member_flags WHERE guild = ? AND flag = ? AND member = ?"
    return db.execute(query, (guild, flag, member)).fetchone() is not None


def flagged(db: Connection, guild: int, flag: Flag) -> list[int]:
    query = "SELECT member FROM member_flags WHERE guild = ? AND flag = ?"
    return [row["member"] for row in db.execute(query, (guild, flag))]
