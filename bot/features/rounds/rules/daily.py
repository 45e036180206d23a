"""The daily game's calendar, and streaks."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta
from enum import Enum, auto
from itertools import groupby

from bot.features.rounds.rules.state import State
from bot.features.servers.rules.settings import GuildSettings

_SMALLEST_CROWD = 3


class Lean(Enum):
    """Which third of the crowd a guess is in. Anything finer would hand out the crowd's answer."""

    LOW = auto()
    MIDDLE = auto()
    HIGH = auto()


def lean(lower: int, same: int, higher: int) -> Lean | None:
    """Given how many others have guessed so."""
    others = lower + same + higher
    if others < _SMALLEST_CROWD:
        return None
    if 3 * higher > 2 * others:
        return Lean.LOW
    return Lean.HIGH if 3 * lower > 2 * others else Lean.MIDDLE


def moment_on(settings: GuildSettings, day: date) -> float:
    """A time that the clocks skip falls just after the gap; one that they repeat, at the first."""
    assert settings.daily_time is not None
    return datetime.combine(day, settings.daily_time, settings.zone).timestamp()


def day_begun(settings: GuildSettings, now: float) -> date:
    """The latest local day whose daily time has come."""
    today = datetime.fromtimestamp(now, settings.zone).date()
    return today if moment_on(settings, today) <= now else today - timedelta(1)


def next_moment(settings: GuildSettings, now: float) -> float | None:
    if settings.daily_time is None:
        return None
    return moment_on(settings, day_begun(settings, now) + timedelta(1))


def streak(days: Iterable[tuple[State, bool]]) -> int:
    """Given each daily game, newest first, with whether it was played. An open one can wait."""
    length = 0
    for state, played in days:
        if not played and state is State.REVEALED:
            break
        length += played
    return length


def best_streak(days: Iterable[tuple[State, bool]]) -> int:
    runs = groupby(played for _, played in days)
    return max((len(list(run)) for played, run in runs if played), default=0)
