"""DeCredico's cleaning and features, by the thesis's protocol and without its leak."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from games.pgn import tags
from models.training.outcomes.headers import OUTCOMES

FEATURES = (
    *("White's rating", "Black's rating"),
    *("White's win rate", "White's draw rate", "Black's win rate", "Black's draw rate"),
    *("opening's win rate", "opening's draw rate"),
)
_HIGHEST_RATING = 2950
_PRIOR_GAMES = 10
# The outcome that is a win for White, for Black, and for an opening.
_WINS = (0, 2, 0)
Ints = NDArray[np.int64]


@dataclass(frozen=True)
class Results:
    """One row a game. `groups` numbers its White, its Black and its opening."""

    ratings: Ints
    groups: Ints
    days: Ints
    outcomes: Ints
    dropped: int


def clean(games: Iterable[Mapping[str, str]]) -> Results:
    """Drops games with a missing field, a rating over 2950 or an unusual result."""
    rows, dropped = [], 0
    numbers: dict[str | None, int] = {}
    for game in games:
        names = [tags.known(game, name) for name in ("white", "black", "opening")]
        ratings = [tags.player(game, side).rating or 0 for side in ("white", "black")]
        day, outcome = tags.played_on(game), OUTCOMES.get(game.get("result", ""))
        is_rated = min(ratings) > 0 and max(ratings) <= _HIGHEST_RATING
        if all(names) and is_rated and day and outcome is not None:
            groups = (numbers.setdefault(name, len(numbers)) for name in names)
            rows.append((*ratings, *groups, day.toordinal(), outcome))
        else:
            dropped += 1
    columns = np.array(rows, np.int64).reshape(-1, 7)
    return Results(columns[:, :2], columns[:, 2:5], columns[:, 5], columns[:, 6], dropped)


def leaky_features(results: Results, is_test: NDArray[np.bool_]) -> np.ndarray:
    """Rates over all the games of a split, the one to be predicted among them."""
    columns = [*results.ratings.T]
    for group, win in zip(results.groups.T, _WINS, strict=True):
        cells = 2 * group + is_test
        for outcome in (win, 1):
            hits = np.bincount(cells, results.outcomes == outcome)
            columns.append(hits[cells] / np.bincount(cells)[cells])
    return np.column_stack(columns)


def honest_features(results: Results) -> np.ndarray:
    """Rates over the games of earlier days, shrunk toward those of all earlier games."""
    columns = [*results.ratings.T]
    everyone, ones = np.zeros_like(results.days), np.ones_like(results.days)
    for group, win in zip(results.groups.T, _WINS, strict=True):
        for outcome in (win, 1):
            hits = (results.outcomes == outcome).astype(np.int64)
            usual = (_earlier(everyone, results.days, hits) + 1) / (
                _earlier(everyone, results.days, ones) + 3
            )
            own, games = (_earlier(group, results.days, each) for each in (hits, ones))
            columns.append((own + _PRIOR_GAMES * usual) / (games + _PRIOR_GAMES))
    return np.column_stack(columns)


def _earlier(groups: Ints, days: Ints, values: Ints) -> Ints:
    """For each game, the sum of the values of its group's games on earlier days."""
    starts = groups * (days.max() + 1)
    order = np.argsort(starts + days)
    keys, totals = (starts + days)[order], np.concatenate([[0], np.cumsum(values[order])])
    sums: Ints = (
        totals[np.searchsorted(keys, starts + days)] - totals[np.searchsorted(keys, starts)]
    )
    return sums
