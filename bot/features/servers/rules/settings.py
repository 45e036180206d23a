"""A server's settings."""

from dataclasses import dataclass
from datetime import time
from zoneinfo import ZoneInfo

from bot.features.servers.rules.weekly import WeeklySeries
from games.game import Site


@dataclass(frozen=True)
class GuildSettings:
    """Stored as JSON, so a new field needs a default.

    No `channels` means all of them. No `scale` means each game's own.
    """

    channels: tuple[int, ...] = ()
    host_role: int | None = None
    prefix: str = "!"
    time_zone: str = "UTC"
    round_seconds: int = 120
    scale: Site | None = None
    daily_time: time | None = None
    daily_channel: int | None = None
    # Who may start a round, if not anyone: the hosts, and `starter_role` if there is one.
    hosts_start: bool = False
    starter_role: int | None = None
    # Between the starts of two rounds. It does not hold hosts back.
    cooldown_seconds: int = 0
    round_thread: int | None = None
    weekly_series: WeeklySeries | None = None
    recap_channel: int | None = None
    champion_role: int | None = None
    log_channel: int | None = None
    daily_role: int | None = None
    approve_submissions: bool = False

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def posting_channels(self) -> dict[int, list[str]]:
        """Where the bot posts unasked, with the names of the settings that send it there."""
        series = self.weekly_series
        places = {
            "daily game": self.daily_channel if self.daily_time else None,
            "weekly series": self.round_thread or series.channel if series else None,
            "weekly post": self.recap_channel,
            "log": self.log_channel,
        }
        return {
            channel: [name for name, each in places.items() if each == channel]
            for channel in places.values()
            if channel
        }
