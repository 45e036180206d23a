"""What the networks share. They work in `UNIT`s of rating around `CENTRE`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor, nn

from models.training.batches import Batch

CENTRE, UNIT = 1550.0, 400.0


class Standardise(nn.Module):
    """Z-scores columns by a sample, inside the network so that it is exported too."""

    shift: Tensor
    scale: Tensor

    def __init__(self, sample: Tensor) -> None:
        super().__init__()
        self.register_buffer("shift", sample.mean(0))
        self.register_buffer("scale", 1 / sample.std(0).clamp(min=0.2))

    def forward(self, columns: Tensor) -> Tensor:
        return (columns - self.shift) * self.scale


class Network(nn.Module, ABC):
    """`forward` gives White, Black and their mean, each as guess, low and high."""

    outputs: tuple[str, ...] = ("ratings",)
    # Weights that files of format 2 lack.
    newer_weights: tuple[str, ...] = ()

    @abstractmethod
    def forward(self, plies: Tensor, ids: Tensor, game: Tensor, mask: Tensor) -> Tensor: ...

    @abstractmethod
    def losses(self, pieces: Sequence[Batch]) -> Iterator[Tensor]:
        """Parts that sum to a batch's loss. Each is backpropagated before the next is made."""

    def serve(self, plies: Tensor, ids: Tensor, game: Tensor) -> tuple[Tensor, ...]:
        """The `outputs` for one game, in rating points."""
        mask = torch.ones_like(plies[None, :, 0])
        return (self.forward(plies[None], ids[None], game[None], mask)[0] * UNIT + CENTRE,)


def targets(batch: Batch) -> Tensor:
    sides = (batch.ratings - CENTRE) / UNIT
    return torch.cat([sides, sides.mean(1, keepdim=True)], 1)


def with_even_ranges(guesses: Tensor) -> Tensor:
    """For a network with no ranges of its own; calibration then sets their width."""
    return torch.stack([guesses, guesses - 0.7, guesses + 0.7], -1)


def at_last_ply(states: Tensor, mask: Tensor) -> Tensor:
    is_last = mask - nn.functional.pad(mask[:, 1:], (0, 1))
    return (states * is_last[..., None]).sum(1)
