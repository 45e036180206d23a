"""A server's season: its name, its last day, and the season that follows it."""

from calendar import monthrange
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

Unit = Literal["day", "week", "month"]
LONGEST_DAYS = 366
LONGEST_NAME = 40
# For a place on a board, unless a host sets another number for the season.
LEAST_ROUNDS = 5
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
    least_rounds: int | None = None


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
    least_rounds: int = LEAST_ROUNDS

    def ends(self, zone: ZoneInfo) -> float | None:
        """At the local midnight after its last day."""
        if self.last_day is None:
            return None
        return datetime.combine(self.last_day + _DAY, time(), zone).timestamp()

    def on(self, terms: Terms, today: date) -> "Season":
        """A new length counts from today, unless a last day is given too."""
        season = replace(
            self, name=terms.name or self.name, least_rounds=terms.least_rounds or self.least_rounds
        )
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
        return replace(self, number=self.number + 1, name=None, first_day=first, last_day=last)
