"""What happens once a week: a server's series, and the post that sums its week up."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from bot.features.servers.rules.options import Options

# People came for a series at its time, so one that cannot start by then is left out.
LATEST_START = 3600
_WEEK = timedelta(7)


@dataclass(frozen=True)
class Slot:
    """A local time on one day of the week. Monday is 0."""

    weekday: int
    at: time

    def latest(self, zone: ZoneInfo, now: float) -> float:
        return self._on(self._latest_day(zone, now), zone)

    def next(self, zone: ZoneInfo, now: float) -> float:
        return self._on(self._latest_day(zone, now) + _WEEK, zone)

    def _latest_day(self, zone: ZoneInfo, now: float) -> date:
        today = datetime.fromtimestamp(now, zone).date()
        day = today - timedelta((today.weekday() - self.weekday) % 7)
        return day if self._on(day, zone) <= now else day - _WEEK

    def _on(self, day: date, zone: ZoneInfo) -> float:
        return datetime.combine(day, self.at, zone).timestamp()


@dataclass(frozen=True)
class WeeklySeries:
    slot: Slot
    channel: int
    options: Options


RECAP_SLOT = Slot(0, time(9))
