"""The daily game's calendar, and streaks."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta

from bot.features.rounds.rules.state import State
from bot.features.servers.rules.settings import GuildSettings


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
