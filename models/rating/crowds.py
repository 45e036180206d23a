"""Who plays where: how common each level is among a site's games, before a move is seen.

The network says only how likely a game is at each level. Multiplying that by a crowd gives the
guess. In training the crowd is the training games' own, holes and spikes included, so that the
network has no need to learn them; in serving it is one that fits the people who ask.
"""

from dataclasses import dataclass

import numpy as np

from models.blind import BlindGame
from models.rating.encoding import Floats
from models.rating.ratings import trained_speed
from models.scales import along_curve
from models.tables import Tables

# Levels are Lichess ratings at the game's speed, whichever site the game is from.
STEP = 50
GRID = np.arange(200, 3601, STEP, dtype=np.float32)


def crowd_names(game: BlindGame) -> list[str]:
    """From the narrowest to the widest."""
    control = None if game.over_the_board else game.time_control
    return [
        *([f"{game.scale} {control.initial:g}+{control.increment:g}"] if control else []),
        *([f"{game.scale} {trained_speed(game.speed)}"] if control else []),
        game.scale,
        "any",
    ]


@dataclass(frozen=True)
class Crowds:
    """Log shares of the levels in `GRID`, by name."""

    shares: dict[str, Floats]

    @classmethod
    def from_tables(cls, tables: Tables) -> "Crowds | None":
        if "crowd_names" not in tables:
            return None
        return cls(dict(zip(tables["crowd_names"].tolist(), tables["crowd_shares"], strict=True)))

    def tables(self) -> Tables:
        shares = np.stack(list(self.shares.values()))
        return {"crowd_names": np.array(list(self.shares)), "crowd_shares": shares}

    def of(self, game: BlindGame) -> Floats:
        return next(self.shares[name] for name in crowd_names(game) if name in self.shares)


def on_own_scale(levels: Floats, game: BlindGame) -> Floats:
    if game.scale == "lichess":
        return levels
    ratings = [along_curve(float(each), "lichess", game.scale, game.speed) for each in levels.flat]
    return np.array(ratings, np.float32).reshape(levels.shape)


def ratings_on_own_scale(levels: Floats, game: BlindGame) -> Floats:
    """White's, Black's and the mean's guess and range. The last stays the mean of the others."""
    ratings = on_own_scale(levels, game).copy()
    ratings[2] += ratings[:2, 0].mean() - ratings[2, 0]
    return ratings
