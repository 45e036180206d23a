"""The Monday post that sums up a server's week."""

from dataclasses import dataclass
from datetime import date

from bot.core.posts import Lane, Post
from bot.core.storage import outbox
from bot.core.storage.database import Connection
from bot.features.rounds.rules.guesses import Guess, Standing
from bot.features.rounds.rules.periods import Ranking, monday_of
from bot.features.rounds.rules.round import Round
from bot.features.rounds.service import rounds
from bot.features.rounds.store import standings
from bot.features.seasons.rules.boards import LEAST_ROUNDS_A_WEEK
from bot.features.seasons.rules.seasons import RECAP
from bot.features.seasons.store import recaps
from bot.features.servers import store as guilds
from bot.features.servers.rules.settings import GuildSettings
from bot.features.servers.rules.weekly import RECAP_SLOT
from games.errors import InputError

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


def schedule_recap(db: Connection, guild: int, settings: GuildSettings, now: float) -> None:
    moment = RECAP_SLOT.next(settings.zone, now) if settings.recap_channel else None
    guilds.set_next_recap(db, guild, moment)


def owe_due_recap(db: Connection, guild: int, now: float) -> None:
    """A week that nobody played gets no post."""
    settings = guilds.settings_of(db, guild)
    schedule_recap(db, guild, settings, now)
    sunday = RECAP_SLOT.latest(settings.zone, now) - _DAY
    period, channel = (
        standings.calendar_of(db, guild).period("week", sunday),
        settings.recap_channel,
    )
    is_wanted = standings.count_members(db, guild, period)
    if channel and is_wanted and (recap_id := recaps.add(db, guild, period)):
        outbox.owe(db, Post(RECAP, recap_id, guild, channel, Lane.BULK), now)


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
        standings.best_members(db, Ranking(guild, period, LEAST_ROUNDS_A_WEEK), _LEADERS),
        standings.count_members(db, guild, period),
    )
