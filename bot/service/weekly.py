"""A server's weekly series, and the Monday post that sums up its week."""

from dataclasses import dataclass
from datetime import date

from bot.rounds.guesses import Guess, Standing
from bot.rounds.guild import GuildSettings
from bot.rounds.modes import BANDED, WEEKLY
from bot.rounds.posts import Lane, Post, PostKind
from bot.rounds.round import Round
from bot.rounds.seasons import monday_of
from bot.rounds.weekly import LATEST_START, RECAP_SLOT
from bot.service import rounds
from bot.storage import guilds, outbox, recaps, standings
from bot.storage.database import Connection
from games.errors import InputError

_RETRY_SECONDS = 30
_DAY = 86400
_LEADERS = 3


@dataclass(frozen=True)
class Highlight:
    round: Round
    guess: Guess


@dataclass(frozen=True)
class Recap:
    """`surprise` is the round that the crowd's median missed by most."""

    monday: date
    best: Highlight
    surprise: Highlight
    server: Standing
    leaders: list[Standing]
    players: int


def schedule_series(db: Connection, guild: int, settings: GuildSettings, now: float) -> None:
    series = settings.weekly_series
    guilds.set_next_series(db, guild, series.slot.next(settings.zone, now) if series else None)


def schedule_recap(db: Connection, guild: int, settings: GuildSettings, now: float) -> None:
    moment = RECAP_SLOT.next(settings.zone, now) if settings.recap_channel else None
    guilds.set_next_recap(db, guild, moment)


def start_due_series(db: Connection, guild: int, now: float) -> None:
    """It waits for a busy channel or an empty pool, but not for ever."""
    settings = guilds.settings_of(db, guild)
    schedule_series(db, guild, settings, now)
    series = settings.weekly_series
    if series is None or now - series.slot.latest(settings.zone, now) > LATEST_START:
        return
    mode, channel = BANDED if series.options.band else WEEKLY, series.channel
    try:
        rounds.start(db, mode, guild, settings.round_thread or channel, None, series.options, now)
    except InputError:
        guilds.set_next_series(db, guild, now + _RETRY_SECONDS)


def owe_due_recap(db: Connection, guild: int, now: float) -> None:
    """A week that nobody played gets no post."""
    settings = guilds.settings_of(db, guild)
    schedule_recap(db, guild, settings, now)
    sunday = RECAP_SLOT.latest(settings.zone, now) - _DAY
    period, channel = guilds.calendar_of(db, guild).period("week", sunday), settings.recap_channel
    is_wanted = standings.count_members(db, guild, period)
    if channel and is_wanted and (recap_id := recaps.add(db, guild, period)):
        outbox.owe(db, Post(PostKind.RECAP, recap_id, guild, channel, Lane.BULK), now)


def recap(db: Connection, guild: int, recap_id: int) -> Recap:
    period = recaps.period_of(db, recap_id) or ""
    best, surprise = recaps.best_guess(db, guild, period), recaps.worst_median(db, guild, period)
    server = standings.of_the_median(db, guild, period)
    if not (best and surprise and server):
        raise InputError("Nothing is left of that week.")
    return Recap(
        monday_of(period),
        Highlight(rounds.load(db, best[0]), best[1]),
        Highlight(rounds.load(db, surprise[0]), surprise[1]),
        server,
        standings.best_members(db, guild, period, _LEADERS),
        standings.count_members(db, guild, period),
    )
