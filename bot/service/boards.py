"""What revealed rounds came to: a round's result, leaderboards, a member's record, a history."""

from dataclasses import replace

from bot.rounds.guesses import Guess
from bot.rounds.results import Leaderboard, Record, Result
from bot.rounds.round import Round
from bot.rounds.seasons import Span
from bot.rounds.state import State
from bot.service import daily, duel_scores, rounds, seasons
from bot.storage import guesses, guilds, pool, standings
from bot.storage import rounds as stored_rounds
from bot.storage.database import Connection
from games.errors import InputError
from models.report import Report

ROWS_A_PAGE = 10
_ROUNDS_A_PAGE = 20


def result_of(db: Connection, round_id: int) -> tuple[Result, Report]:
    round_ = rounds.load(db, round_id)
    if round_.state is not State.REVEALED:
        raise InputError("That round has not been revealed.")
    duel = duel_scores.duel_of(db, round_.series)
    result = Result(
        round_,
        guesses.in_round(db, round_id),
        rounds.totals_of(db, round_.series),
        pool.submitter_of(db, round_.game),
        duel_scores.rivalry_of(db, duel) if duel else None,
    )
    return result, rounds.report_of(db, round_)


def series_at(db: Connection, round_id: int) -> Result:
    """The totals of a round's series, whatever became of that round."""
    round_ = rounds.load(db, round_id)
    return Result(round_, [], rounds.totals_of(db, round_.series))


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
    period = replace(guilds.calendar_of(db, guild), season=season.number).period(span, now)
    players = standings.count_members(db, guild, period)
    pages = players // ROWS_A_PAGE + 1  # The model has a row too.
    page = min(page, pages - 1)
    rows = standings.leaders(db, guild, period, asker, ROWS_A_PAGE, page * ROWS_A_PAGE)
    server = standings.of_the_median(db, guild, period)
    return Leaderboard(season, rows, server, players, page, pages)


def record_of(db: Connection, guild: int, member: int) -> Record:
    return Record(guesses.ranked_history(db, guild, member), daily.streak(db, guild, member))


def history_page(db: Connection, guild: int, after_round: int) -> list[tuple[Round, list[Guess]]]:
    """The next few revealed rounds, with their members' guesses."""
    return [
        (each, [made for made in guesses.in_round(db, each.id) if made.kind == "discord"])
        for each in stored_rounds.revealed_after(db, guild, after_round, _ROUNDS_A_PAGE)
    ]
