"""Leaderboards, the board of streaks, and a member's record."""

from bot.core.storage.aliases import alias
from bot.core.storage.database import Connection
from bot.features.rounds.rules import daily
from bot.features.rounds.rules.periods import ALL_TIME, Ranking, daily_period, is_of_a_season
from bot.features.rounds.store import guesses, standings
from bot.features.seasons.rules.boards import (
    LEAST_ROUNDS_A_WEEK,
    BoardKind,
    Leaderboard,
    Record,
    Streak,
    StreakBoard,
)
from bot.features.seasons.rules.seasons import LEAST_ROUNDS
from bot.features.seasons.service import seasons
from bot.features.seasons.store import sit_outs, streaks
from bot.features.servers import store as guilds

ROWS_A_PAGE = 10
_SEASONS_SEARCHED = 200


def leaderboard(
    db: Connection,
    guild: int,
    kind: BoardKind,
    asker: int,
    now: float,
    page: int = 0,
    season_number: int | None = None,
) -> Leaderboard:
    """Of any kind but the streaks. A page past the end gives the last."""
    season = seasons.numbered(db, guild, season_number)
    week = standings.calendar_of(db, guild).period("week", now)
    ranking = {
        "week": Ranking(guild, week, LEAST_ROUNDS_A_WEEK),
        "season": standings.season_ranking(db, guild, season.number),
        "all": Ranking(guild, ALL_TIME, LEAST_ROUNDS),
        "daily": Ranking(guild, daily_period(season.number), by_total=True),
    }[kind]
    players = standings.count_members(db, guild, ranking.period)
    pages = players // ROWS_A_PAGE + 1  # The model has a row too.
    page = min(page, pages - 1)
    rows = standings.leaders(db, ranking, asker, ROWS_A_PAGE, page * ROWS_A_PAGE)
    server = standings.of_the_median(db, guild, ranking.period)
    is_running = is_of_a_season(ranking.period) and season.number == guilds.season_of(db, guild)
    sits_out = is_running and alias(asker) in sit_outs.aliases_in(db, guild, now)
    return Leaderboard(season, ranking, rows, server, players, page, pages, sits_out)


def streak_board(db: Connection, guild: int, asker: int, page: int = 0) -> StreakBoard:
    """Equal streaks share a place."""
    barred = set(guilds.flagged(db, guild, "barred"))
    running = [each for each in streaks.running(db, guild) if each[0] not in barred]
    pages = max(len(running) - 1, 0) // ROWS_A_PAGE + 1
    page, ranks, rows = min(page, pages - 1), dict[int, int](), []
    for index, (member, name, length) in enumerate(running):
        rank = ranks.setdefault(length, index + 1)
        if index // ROWS_A_PAGE == page or member == asker:
            days = list(guesses.days_played(db, guild, member))
            played = sum(has_played for _, has_played in days)
            rows.append(Streak(rank, member, name, length, daily.best_streak(days), played))
    return StreakBoard(rows, len(running), page, pages)


def record_of(db: Connection, guild: int, member: int) -> Record:
    days = list(guesses.days_played(db, guild, member))
    champions = seasons.champions(db, guild, _SEASONS_SEARCHED)
    return Record(
        guesses.ranked_history(db, guild, member),
        daily.streak(days),
        daily.best_streak(days),
        sum(each.standing.member == member for each in champions),
    )
