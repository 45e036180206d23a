"""A player's account, and what either site can tell about it."""

from dataclasses import dataclass
from typing import Protocol

from games.game import Game, Site, Speed


@dataclass(frozen=True)
class Standing:
    """An account's rating at one speed."""

    rating: int
    games: int
    provisional: bool


@dataclass(frozen=True)
class Account:
    """`name` is today's, which may not be the one that was asked for."""

    name: str
    standings: dict[Speed, Standing]


class SiteClient(Protocol):
    """Every method blocks. A speed is the site's own, which is the one that it rates by."""

    site: Site

    def account(self, name: str) -> Account: ...

    def recent_games(self, name: str, limit: int, speed: Speed | None = None) -> list[Game]:
        """Finished games, newest first: rated ones of a speed, or any."""

    def latest_game(self, name: str) -> Game: ...

    def recent_form(self, name: str, limit: int, speed: Speed, color: str) -> list[str | None]:
        """The winning colour, or None for a draw, of a user's last rated games with one colour."""
