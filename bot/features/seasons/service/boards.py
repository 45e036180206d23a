"""What revealed rounds came to: a round's result, leaderboards, a member's record, a history."""

from dataclasses import replace

from bot.core.storage.database import Connection
from bot.features.rounds.rules.periods import Span
from bot.features.rounds.service import daily
from bot.features.rounds.store import guesses, standings
from bot.features.seasons.rules import Leaderboard, Record
from bot.features.seasons.service import seasons

ROWS_A_PAGE = 10


def leaderboard(
    db: Connection,
    guild: int,
    span: Span,
    asker: int,
    now: float,
    page: int = 0,
    season_number: int | None = None,
) -> Leaderboard:
    """A page past the end gives the last."""
    season = seasons.numbered(db, guild, season_number)
    period = replace(standings.calendar_of(db, guild), season=season.number).period(span, now)
    players = standings.count_members(db, guild, period)
    pages = players // ROWS_A_PAGE + 1  # The model has a row too.
    page = min(page, pages - 1)
    rows = standings.leaders(db, guild, period, asker, ROWS_A_PAGE, page * ROWS_A_PAGE)
    server = standings.of_the_median(db, guild, period)
    return Leaderboard(season, rows, server, players, page, pages)


def record_of(db: Connection, guild: int, member: int) -> Record:
    return Record(guesses.ranked_history(db, guild, member), daily.streak(db, guild, member))
