"""The periods that leaderboards cover, and which of them a round counts in."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal, get_args
from zoneinfo import ZoneInfo

from bot.features.rounds.rules.round import Round

Span = Literal["week", "season", "all"]
ALL_TIME = "all"
_SEASON, _DAILY = "season-", "daily-"


@dataclass(frozen=True)
class Ranking:
    """One of a server's boards, and how it is ordered."""

    guild: int
    period: str
    # For a place.
    least_rounds: int = 1
    # In place of points a round.
    by_total: bool = False


@dataclass(frozen=True)
class Calendar:
    """A server's time zone, and the number of its current season."""

    zone: ZoneInfo
    season: int

    def period(self, span: Span, moment: float) -> str:
        if span == "week":
            return f"{datetime.fromtimestamp(moment, self.zone):week-%G-%V}"
        return season_period(self.season) if span == "season" else ALL_TIME

    def periods_for(self, round_: Round, now: float) -> tuple[str, ...]:
        """Of a round that is revealed now."""
        spans = get_args(Span) if round_.is_ranked_if_revealed(now) else ()
        boards = tuple(self.period(span, round_.ended_by(now)) for span in spans)
        return (*boards, series_period(round_.series.id)) if round_.series.keeps_score else boards


def monday_of(week_period: str) -> date:
    _, year, week = week_period.split("-")
    return date.fromisocalendar(int(year), int(week), 1)


def season_period(season: int) -> str:
    return f"{_SEASON}{season}"


def daily_period(season: int) -> str:
    return f"{_DAILY}{season}"


def is_of_a_season(period: str) -> bool:
    return period.startswith((_SEASON, _DAILY))


def boards_of(round_: Round) -> list[str]:
    """Its periods. A daily game also counts on its season's board of daily games."""
    seasons = [each for each in round_.periods if round_.day and each.startswith(_SEASON)]
    return [*round_.periods, *(each.replace(_SEASON, _DAILY) for each in seasons)]


def series_period(series: int) -> str:
    return f"series-{series}"
