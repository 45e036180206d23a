"""Fits the reference distributions of loss: masters', and each rating's at each speed."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import chess
import numpy as np

from games.errors import InputError
from games.game import Game
from models.accuracy.lichess import scored_evals
from models.accuracy.losses import (
    PARTS,
    MoveLoss,
    Part,
    by_part,
    mean_loss,
    move_losses,
    weighted_loss,
)
from models.accuracy.percentiles import HIGHEST_POWER, LOWEST_POWER, POST_POWERS, Quantiles, Tables
from models.accuracy.phases import divide
from models.eval_scale import rescaled_evals
from models.rating.ratings import trained_speed

_POWERS = sorted({LOWEST_POWER, 0.65, *POST_POWERS, 1.5, 2, 2.5, HIGHEST_POWER})
_RATINGS = range(600, 2801, 200)
_SPEEDS = ("bullet", "blitz", "rapid", "any")
_NEARBY_RATINGS = 300
_LEAST_SIDES = 50
_RANKS = np.linspace(0, 1, 41)


@dataclass(frozen=True)
class Side:
    """One player's moves in one game."""

    speed: str
    rating: int | None
    parts: dict[Part, list[MoveLoss]]


def is_held_out(game: Game) -> bool:
    """A fifth of the masters' games stay out of the fit, to test it."""
    return zlib.crc32(game.fingerprint.encode()) % 5 == 0


def sides_of(games: Iterable[Game]) -> Iterator[Side]:
    for game in games:
        evals, phases = scored_evals(replace(game, evals=rescaled_evals(game))), divide(game)
        for color in chess.COLORS:
            if parts := by_part(move_losses(game, evals, color), phases):
                yield Side(trained_speed(game.speed), game.player(color).rating, parts)


def fit_tables(masters: Iterable[Game], peers: Iterable[Game]) -> Tables:
    strong = list(sides_of(game for game in masters if not is_held_out(game)))
    rated = [side for side in sides_of(peers) if side.rating]
    return Tables(
        masters={power: _plain(strong, partial(mean_loss, power=power)) for power in _POWERS},
        weighted=_plain(strong, weighted_loss),
        peers={
            speed: _by_rating([each for each in rated if speed in (each.speed, "any")], speed)
            for speed in _SPEEDS
        },
    )


def _having(sides: Sequence[Side], part: Part, kind: str) -> list[Side]:
    having = [side for side in sides if part in side.parts]
    if len(having) < _LEAST_SIDES:
        raise InputError(f"Too few {kind} games have evals for the {part}: {len(having) // 2}.")
    return having


def _plain(
    sides: Sequence[Side], loss: Callable[[Sequence[MoveLoss]], float]
) -> dict[Part, Quantiles]:
    return {
        part: np.quantile(
            [loss(each.parts[part]) for each in _having(sides, part, "master")], _RANKS
        )
        .round(5)
        .tolist()
        for part in PARTS
    }


def _by_rating(sides: Sequence[Side], speed: str) -> dict[float, dict[Part, Quantiles]]:
    """Games near each rating count most, each moved along the trend to that rating."""
    tables: dict[float, dict[Part, Quantiles]] = {rating: {} for rating in _RATINGS}
    for part in PARTS:
        having = _having(sides, part, speed)
        ratings = np.array([each.rating for each in having], float)
        losses = np.array([mean_loss(each.parts[part]) for each in having])
        slope = np.polyfit(ratings, np.log(losses + 0.01), 1)[0]
        for rating, table in tables.items():
            moved = losses * np.exp(slope * (rating - ratings))
            weights = np.exp(-0.5 * ((ratings - rating) / _NEARBY_RATINGS) ** 2) + 1e-6
            quantiles = np.quantile(moved, _RANKS, weights=weights, method="inverted_cdf")
            table[part] = quantiles.round(4).tolist()
    return tables
