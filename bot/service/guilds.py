"""What managers and hosts do to a server, and the bot's joining and leaving it."""

from dataclasses import replace
from typing import Any

from bot.rounds.daily import next_moment
from bot.rounds.guild import GuildSettings
from bot.rounds.posts import Lane, Post, PostKind
from bot.service import daily, rounds, seasons, weekly
from bot.storage import departures, exposure, guilds, outbox, privacy
from bot.storage.database import Connection
from bot.storage.guilds import all_settings
from bot.storage.seasons import guilds_crowning

# Some use cases are one query, with no rule to apply.
__all__ = [
    "all_settings",
    "change_settings",
    "forget_member",
    "note_joined",
    "set_barred",
    "void_round",
    "welcome",
]


def change_settings(
    db: Connection, guild: int, manager: int | None, now: float, /, **changes: Any
) -> GuildSettings:
    """Moves whatever is scheduled to match."""
    before = guilds.settings_of(db, guild)
    settings = replace(before, **changes)
    guilds.save_settings(db, guild, settings)
    if manager:
        exposure.note_membership(db, guild, manager)
    changed = {name for name in changes if getattr(before, name) != getattr(settings, name)}
    if changed & {"time_zone", "daily_time"}:
        guilds.set_next_daily(db, guild, next_moment(settings, now))
    if "daily_channel" in changes:
        daily.resume(db, guild, now)
    if changed & {"time_zone", "weekly_series"}:
        weekly.schedule_series(db, guild, settings, now)
    if changed & {"time_zone", "recap_channel"}:
        weekly.schedule_recap(db, guild, settings, now)
    if "time_zone" in changed:
        seasons.reschedule(db, guild)
    if "champion_role" in changes:  # Setting it again is how a manager has it tried again.
        seasons.review_crown(db, guild)
    return settings


def set_barred(db: Connection, guild: int, member: int, *, barred: bool) -> None:
    guilds.set_flag(db, guild, "barred", member, on=barred)
    seasons.review_crown(db, guild)


def void_round(db: Connection, guild: int, round_id: int, now: float) -> None:
    rounds.void(db, guild, round_id, now)
    seasons.review_crown(db, guild)


def forget_member(db: Connection, member: int) -> None:
    """A champion's role is taken back, and the note of it goes then."""
    privacy.forget_member(db, member)
    for guild in guilds_crowning(db, member):
        seasons.review_crown(db, guild)


def welcome(db: Connection, guild: int, channel: int | None, now: float) -> None:
    """Once for each server, if it has a channel for it."""
    if guilds.note_welcomed(db, guild) and channel:
        outbox.owe(db, Post(PostKind.WELCOME, guild, guild, channel, Lane.LIVE), now)


def note_joined(db: Connection, guild: int) -> GuildSettings:
    departures.note_joined(db, guild)
    return guilds.settings_of(db, guild)
