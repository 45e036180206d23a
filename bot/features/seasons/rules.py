"""A server's season: its name, its last day, and the season that follows it."""

import statistics
from calendar import monthrange
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from bot.features.rounds.rules.guesses import Standing

Unit = Literal["day", "week", "month"]
LONGEST_DAYS = 366
LONGEST_NAME = 40
# The kinds of post. The last is no message: the champion's role is moved.
SEASON_END, RECAP, CROWN = "season-end", "recap", "crown"
_DAY = timedelta(1)


@dataclass(frozen=True)
class Length:
    count: int
    unit: Unit

    def last_day_from(self, first: date) -> date:
        if self.unit != "month":
            return first + self.count * (7 if self.unit == "week" else 1) * _DAY - _DAY
        year, month = divmod(first.year * 12 + first.month - 1 + self.count, 12)
        days = monthrange(year, month + 1)[1]
        # From the 31st, a shorter month is played to its end.
        return date(year, month + 1, 1) + (min(first.day - 1, days) - 1) * _DAY


@dataclass(frozen=True)
class Terms:
    """What a host asks of a season. None leaves a part as it is, and "off" takes it away."""

    name: str | None = None
    last_day: date | Literal["off"] | None = None
    every: Length | Literal["off"] | None = None


@dataclass(frozen=True)
class Season:
    """With no `last_day` it runs until a host starts the next. `channel` gets its closing post."""

    guild: int
    number: int
    name: str | None = None
    last_day: date | None = None
    every: Length | None = None
    channel: int | None = None
    first_day: date | None = None

    def ends(self, zone: ZoneInfo) -> float | None:
        """At the local midnight after its last day."""
        if self.last_day is None:
            return None
        return datetime.combine(self.last_day + _DAY, time(), zone).timestamp()

    def on(self, terms: Terms, today: date) -> "Season":
        """A new length counts from today, unless a last day is given too."""
        season = replace(self, name=terms.name or self.name)
        if terms.every == "off":
            season = replace(season, every=None)
        elif terms.every:
            season = replace(season, every=terms.every, last_day=terms.every.last_day_from(today))
        if terms.last_day == "off":
            return replace(season, last_day=None, every=None)
        return replace(season, last_day=terms.last_day or season.last_day)

    def closed(self, today: date) -> "Season":
        return replace(self, last_day=min(today, self.last_day or today))

    def following(self, today: date) -> "Season":
        """Lengths that went by while the bot was away are skipped, and the rhythm is kept."""
        first = min(today, self.last_day + _DAY) if self.last_day else today
        while self.every and self.every.last_day_from(first) < today:
            first = self.every.last_day_from(first) + _DAY
        last = self.every.last_day_from(first) if self.every else None
        return Season(self.guild, self.number + 1, None, last, self.every, self.channel, first)


@dataclass(frozen=True)
class Leaderboard:
    """`rows` are one page's, with the model's and the asker's wherever they rank.

    `server` is the record of the members' median. Pages count from 0.
    """

    season: Season
    rows: list[Standing]
    server: Standing | None
    players: int
    page: int
    pages: int


@dataclass(frozen=True)
class Record:
    """A member's ranked rounds, oldest first: the answer, their guess, the model's."""

    rounds: list[tuple[int, int, int]]
    streak: int

    @property
    def errors(self) -> list[tuple[int, int]]:
        """The member's and the model's, signed."""
        return [(guess - answer, model - answer) for answer, guess, model in self.rounds]

    @property
    def mean_errors(self) -> tuple[int, int]:
        own, model = (
            round(statistics.fmean(map(abs, each))) for each in zip(*self.errors, strict=True)
        )
        return own, model

    @property
    def bias(self) -> int:
        return round(statistics.fmean(own for own, _ in self.errors))

    @property
    def against_model(self) -> tuple[int, int, int]:
        """Wins, ties and losses."""
        wins = sum(abs(own) < abs(model) for own, model in self.errors)
        losses = sum(abs(own) > abs(model) for own, model in self.errors)
        return wins, len(self.rounds) - wins - losses, losses
