"""The measures that a model is judged by."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from models.rating.model import RatingModel, speed_of
from models.rating.profile import FULL_PROFILE
from models.rating.ratings import Estimate
from models.training.evaluation.guesses import Array, GameSet

BAND_EDGES = (1000, 1400, 1800, 2200)


def band_names(edges: Sequence[int]) -> list[str]:
    between = (f"{low} to {high - 1}" for low, high in pairwise(edges))
    return [f"under {edges[0]}", *between, f"{edges[-1]} and over"]


def correlation(guesses: Array, truth: Array) -> float:
    return _correlation(guesses[:, :2, 0].ravel(), truth[:, :2].ravel())


def _correlation(guessed: Array, true: Array) -> float:
    return float(np.corrcoef(guessed, true)[0, 1]) if np.ptp(guessed) else float("nan")


def player_mae(guesses: Array, truth: Array) -> float:
    return float(np.abs(guesses[:, :2, 0] - truth[:, :2]).mean())


def mean_rmse(guesses: Array, truth: Array) -> float:
    return float(np.sqrt(((guesses[:, 2, 0] - truth[:, 2]) ** 2).mean()))


def gap_correlation(guesses: Array, truth: Array) -> float:
    return _correlation(guesses[:, 0, 0] - guesses[:, 1, 0], truth[:, 0] - truth[:, 1])


def coverage(guesses: Array, truth: Array) -> tuple[float, float]:
    """The percent of players, and of games' means, inside their ranges."""
    inside = (guesses[..., 1] <= truth) & (truth <= guesses[..., 2])
    return 100 * float(inside[:, :2].mean()), 100 * float(inside[:, 2].mean())


def by_band(guesses: Array, truth: Array, edges: NDArray[np.int64]) -> list[Array]:
    """Each band's signed errors per player."""
    errors, bands = (
        (guesses[:, :2, 0] - truth[:, :2]).ravel(),
        np.digitize(truth[:, :2].ravel(), edges),
    )
    return [errors[bands == band] for band in range(len(edges) + 1)]


def profiles(model: RatingModel | None, games: GameSet, guesses: Array) -> Array:
    """Guess, low, high and true mean rating, from the first ten games of a player at a speed."""
    seats = defaultdict(list)
    for row, example in enumerate(games.examples):
        for side in (0, 1):
            seats[example.players[side], example.game.scale, speed_of(example.game)].append(
                (row, side)
            )
    rows = []
    for (_, scale, speed), own in seats.items():
        if len(own) >= FULL_PROFILE:
            first = own[:FULL_PROFILE]
            estimates = [Estimate(*map(round, guesses[seat])) for seat in first]
            found = (
                model.profile_fit(scale, speed).combine(estimates, scale) if model else estimates[0]
            )
            truth = np.mean([games.examples[row].ratings[side] for row, side in first])
            rows.append((found.guess, found.low, found.high, truth))
    return np.array(rows, np.float64).reshape(-1, 4)
