"""A server's settings."""

from dataclasses import dataclass
from datetime import time
from zoneinfo import ZoneInfo

from games.game import Site

# Stands for "no server": the shared pool, and rounds in direct messages.
NO_GUILD = 0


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

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)
