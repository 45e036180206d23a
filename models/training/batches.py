"""Padded batches from encoded shards, a few shards in memory at a time."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from models.rating.encoding import Columns, Hideable
from models.training.running import load_arrays

_TAILS = (1300, 1900)  # Bennett's, section 4.3.
_HIDE_CLOCKS, _HIDE_EVALS, _HIDE_RESULT = 0.25, 0.25, 0.04
_HIDE_CONTROL_WITHOUT_CLOCKS = 0.25


class Batch(NamedTuple):
    plies: Tensor
    ids: Tensor
    game: Tensor
    mask: Tensor
    ratings: Tensor

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(part.to(device) for part in self))


class Window:
    """Some shards, joined."""

    def __init__(self, paths: Sequence[Path]) -> None:
        shards = [load_arrays(path) for path in paths]
        joined = {name: np.concatenate([each[name] for each in shards]) for name in shards[0]}
        self.lengths, self.ratings = joined["lengths"], joined["ratings"]
        if "crowd" in joined:
            joined["game"] = np.hstack([joined["game"], joined["crowd"]])
        self._starts = np.cumsum(self.lengths) - self.lengths
        self.plies, self.ids, self.game = (
            torch.from_numpy(joined[name]) for name in ("plies", "ids", "game")
        )

    def in_order(self, size: int) -> Iterator[Batch]:
        order = np.argsort(self.lengths, kind="stable")
        for start in range(0, len(order), size):
            yield self.batch(order[start : start + size])

    def groups(
        self, size: int, tail_weight: float, random: np.random.Generator
    ) -> list[np.ndarray]:
        """Shuffled batches of game indices. Like lengths go together, which spares padding."""
        mean = self.ratings.mean(axis=1)
        weights = np.where((mean < _TAILS[0]) | (mean > _TAILS[1]), tail_weight, 1)
        games = np.repeat(np.arange(len(mean)), (weights + random.random(len(mean))).astype(int))
        games = games[np.argsort(self.lengths[games] * random.uniform(0.94, 1.06, len(games)))]
        groups = np.array_split(games, max(1, len(games) // size))
        return [groups[index] for index in random.permutation(len(groups))]

    def batch(self, games: np.ndarray) -> Batch:
        lengths = self.lengths[games, None]
        steps = np.arange(lengths.max())
        rows = torch.from_numpy(self._starts[games, None] + np.minimum(steps, lengths - 1))
        plies, ids = (
            part.index_select(0, rows.flatten()).view(*rows.shape, part.shape[1])
            for part in (self.plies, self.ids)
        )
        return Batch(
            plies.float(),
            ids.long(),
            self.game[torch.from_numpy(games)],
            torch.from_numpy(steps < lengths).float(),
            torch.from_numpy(self.ratings[games]),
        )


def hide_at_random(
    batch: Batch, hideable: Mapping[Hideable, Columns], random: np.random.Generator
) -> None:
    """So that the network copes with games that lack these parts."""
    draws = random.random((4, len(batch.game)))
    hidden: dict[Hideable, np.ndarray] = {
        "clocks": draws[0] < _HIDE_CLOCKS,
        "evals": draws[1] < _HIDE_EVALS,
        "result": draws[2] < _HIDE_RESULT,
    }
    hidden["time_control"] = hidden["clocks"] & (draws[3] < _HIDE_CONTROL_WITHOUT_CLOCKS)
    shown = np.ones((len(batch.game), batch.plies.shape[2]), np.float32)
    for part, columns in hideable.items():
        games = np.flatnonzero(hidden[part])[:, None]
        shown[games, list(columns.plies)] = batch.game.numpy()[games, list(columns.game)] = 0
    batch.plies.mul_(torch.from_numpy(shown)[:, None])
