"""Accuracy by distribution: the share of reference games in which more was lost."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from pydantic import BaseModel

from models.accuracy.losses import MoveLoss, Part, mean_loss, weighted_loss
from models.shipped import PERCENTILE_TABLES

POST_POWERS = (0.8, 1.0, 1.2)
LOWEST_POWER, HIGHEST_POWER = 0.5, 3.0
# Losses at evenly spaced ranks, from the least to the greatest.
Quantiles = list[float]


class Tables(BaseModel):
    """`masters` is keyed by power, and `peers` by speed and then by Lichess rating."""

    masters: dict[float, dict[Part, Quantiles]]
    weighted: dict[Part, Quantiles]
    peers: dict[str, dict[float, dict[Part, Quantiles]]]


@dataclass(frozen=True, slots=True)
class Peers:
    """Whom a side is compared with. `rating` is on the scale of the game's own site."""

    speed: str
    rating: int
    lichess_rating: int
    is_listed: bool


@dataclass(frozen=True, slots=True)
class Percentiles:
    """For one side and one part of a game. `masters` is keyed by power."""

    masters: dict[float, float]
    weighted: float
    peer: float | None


@cache
def shipped_tables() -> Tables:
    return Tables.model_validate_json(PERCENTILE_TABLES.read_bytes())


def percentiles(
    tables: Tables,
    moves: Sequence[MoveLoss],
    part: Part,
    peers: Peers | None,
    powers: Sequence[float] = POST_POWERS,
) -> Percentiles:
    among = _between(tables.peers[peers.speed], peers.lichess_rating, part) if peers else None
    return Percentiles(
        masters={
            power: share_above(_between(tables.masters, power, part), mean_loss(moves, power))
            for power in powers
        },
        weighted=share_above(tables.weighted[part], weighted_loss(moves)),
        peer=share_above(among, mean_loss(moves)) if among else None,
    )


def share_above(quantiles: Quantiles, loss: float) -> float:
    """The percentage of the reference with a greater loss."""
    above = bisect_right(quantiles, loss)
    if above in (0, len(quantiles)):
        return 0.0 if above else 100.0
    low, high = quantiles[above - 1], quantiles[above]
    rank = above - 1 + (loss - low) / (high - low)
    return round(100 - 100 * rank / (len(quantiles) - 1), 1)


def shown(percentile: float) -> int:
    """In whole points. No game is more accurate than all others."""
    return min(round(percentile), 99)


def _between(tables: Mapping[float, dict[Part, Quantiles]], key: float, part: Part) -> Quantiles:
    """A blend of the two nearest tables, or the last one beyond the ends."""
    keys = sorted(tables)
    above = bisect_right(keys, key)
    low, high = keys[max(above - 1, 0)], keys[min(above, len(keys) - 1)]
    share = (key - low) / (high - low) if high > low else 0
    pairs = zip(tables[low][part], tables[high][part], strict=True)
    return [first + share * (second - first) for first, second in pairs]
