"""Who reaches each opening position: how many training games, and how strong their players."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models.tables import Tables

BOOK_PLIES = 26
MIN_BOOK_GAMES = 4
# 40 bits tell a million positions apart and keep the shipped book small.
KEY_SHIFT = 24
COLUMNS = 5
_PRIOR_GAMES = 6


@dataclass(frozen=True)
class Book:
    """`keys` are sorted. `strengths` say how far those games lie above their pools, in SDs."""

    keys: NDArray[np.int64]
    counts: NDArray[np.float32]
    strengths: NDArray[np.float32]

    @classmethod
    def from_tables(cls, tables: Tables) -> "Book":
        return cls(
            np.cumsum(tables["book_key_steps"]),
            tables["book_counts"].astype(np.float32),
            tables["book_strengths"].astype(np.float32),
        )

    def columns(self, keys: NDArray[np.int64]) -> NDArray[np.float32]:
        """Features for a game, from the keys of its positions."""
        out = np.zeros((len(keys), COLUMNS), np.float32)
        opening = short_keys(keys[:BOOK_PLIES])
        if not len(self.keys):
            return out
        rows = np.minimum(np.searchsorted(self.keys, opening), len(self.keys) - 1)
        known = self.keys[rows] == opening
        counts = self.counts[rows] * known
        strength = self.strengths[rows] * counts / (counts + _PRIOR_GAMES)
        fame = np.log1p(counts)
        out[: len(opening)] = np.stack(
            [
                known,
                fame / 4,
                2.5 * strength,
                5 * np.diff(strength, prepend=0) * known,
                np.diff(fame, prepend=fame[0]) / 2,
            ],
            axis=1,
        )
        return out


def games_reaching(
    keys: NDArray[np.int64], book_keys: NDArray[np.int64], counts: NDArray[np.float32]
) -> NDArray[np.float32]:
    if not len(book_keys):
        return np.zeros(len(keys), np.float32)
    rows = np.minimum(np.searchsorted(book_keys, short_keys(keys)), len(book_keys) - 1)
    found: NDArray[np.float32] = counts[rows] * (book_keys[rows] == short_keys(keys))
    return found


def short_keys(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    return keys >> KEY_SHIFT
