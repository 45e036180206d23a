"""What managers and hosts do to a server, and the bot's joining and leaving it."""

from dataclasses import replace
from typing import Any

from bot.rounds.daily import next_moment
from bot.rounds.guild import GuildSettings
from bot.storage import exposure, guilds, privacy
from bot.storage.database import Connection
from bot.storage.guilds import all_settings, season_of, start_season
from bot.storage.privacy import forget_member, note_left, note_present

# Some use cases are one query, with no rule to apply.
__all__ = [
    "all_settings",
    "change_settings",
    "forget_member",
    "note_joined",
    "note_left",
    "note_present",
    "purge",
    "season_of",
    "set_barred",
    "start_season",
]


def change_settings(
    db: Connection, guild: int, manager: int, now: float, **changes: Any
) -> GuildSettings:
    """Moves the next daily game to match."""
    before = guilds.settings_of(db, guild)
    settings = replace(before, **changes)
    guilds.save_settings(db, guild, settings)
    exposure.note_membership(db, guild, manager)
    if (before.daily_time, before.time_zone) != (settings.daily_time, settings.time_zone):
        guilds.set_next_daily(db, guild, next_moment(settings, now))
    return settings


def set_barred(db: Connection, guild: int, member: int, *, barred: bool) -> None:
    guilds.set_flag(db, guild, "barred", member, on=barred)


def note_joined(db: Connection, guild: int) -> GuildSettings:
    privacy.note_joined(db, guild)
    return guilds.settings_of(db, guild)


def purge(db: Connection, guild: int, _now: float) -> None:
    guilds.delete(db, guild)
