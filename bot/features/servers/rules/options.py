"""What a starter may ask of a round."""

from dataclasses import dataclass

from games.game import Site, Speed
from models.scales import Scale

SHORTEST_SECONDS, LONGEST_SECONDS = 15, 3600
MOST_ROUNDS = 100
NARROWEST_BAND = 300


@dataclass(frozen=True)
class Options:
    """Stored as JSON with its series, so a new field needs a default."""

    speed: Speed | None = None
    band: tuple[int, int] | None = None
    seconds: int | None = None
    rounds: int = 1
    # In place of the server's scale.
    scale: Site | None = None
    # Where the game should be from, which sets the scale too. "fide" is over the board.
    site: Scale | None = None
    # Asked for in a private channel or thread.
    secluded: bool = False

    def within_band(self, rating: int) -> int:
        return min(max(rating, self.band[0]), self.band[1]) if self.band else rating
