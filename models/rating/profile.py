"""One rating from many games of a player.

A single guess is pulled to the middle, as it should be. Many guesses share that pull and the
player's own quirks, but their luck averages out, so less and less of the pull is kept.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from models.rating.ratings import Z_80, Estimate, whole_rating
from models.scales import Scale

FULL_PROFILE = 10


@dataclass(frozen=True)
class ProfileFit:
    """guess = `centre` + `pull` × (rating − `centre`) + a player's quirk + a game's luck."""

    centre: float
    rating_variance: float
    pull: float
    quirk_variance: float
    luck_variance: float
    # Real errors are not normal, so a full profile's range is resized to hold 80% of players.
    stretch: float = 1
    # How far the mean guess lies above the mean rating.
    offset: float = 0

    def combine(self, estimates: Sequence[Estimate], scale: Scale | None = None) -> Estimate:
        weights = [1 / max(each.high - each.low, 1) ** 2 for each in estimates]
        weighted = sum(w * each.guess for w, each in zip(weights, estimates, strict=True))
        noise = self.quirk_variance + self.luck_variance / len(estimates)
        signal = self.pull**2 * self.rating_variance
        gain = self.pull * self.rating_variance / (signal + noise)
        guess = self.centre + gain * (weighted / sum(weights) - self.offset - self.centre)
        stretch = self.stretch ** min((len(estimates) - 1) / (FULL_PROFILE - 1), 1)
        reach = Z_80 * stretch * math.sqrt(self.rating_variance * noise / (signal + noise))
        return Estimate(*(whole_rating(guess + each, scale) for each in (0, -reach, reach)))
