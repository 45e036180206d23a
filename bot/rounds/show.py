"""A server's show."""

from dataclasses import dataclass

LONGEST_DELAY = 120


@dataclass(frozen=True)
class Show:
    """`delay` is how long guessing outlasts the lock. `ply` is the position on screen."""

    guild: int
    overlay_key: str
    host_key: str
    series: int | None
    twitch: str | None
    delay: int
    ply: int
