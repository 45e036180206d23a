"""Bennett's LSTM (2022), section 4.4. It guesses the two players' mean rating only."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor, nn

from models.training.batches import Batch
from models.training.networks.base import (
    Network,
    Standardise,
    at_last_ply,
    targets,
    with_even_ranges,
)
from models.training.optimiser import HAS_BFLOAT16

_TANH_REACH = 3.75  # Ratings from 50 to 3050.


class BennettNetwork(Network):
    def __init__(
        self,
        sample: Tensor,
        lstm: Sequence[int] = (101, 174),
        dense: Sequence[tuple[int, str]] = (
            (62, "tanh"),
            (100, "relu"),
            (95, "relu"),
            (15, "tanh"),
        ),
        first_plies: int | None = None,
    ) -> None:
        """Bennett's own code reads only the first 40 plies, though his paper does not say so."""
        super().__init__()
        self.first_plies = first_plies
        self.standardise = Standardise(sample)
        widths = [sample.shape[1], *lstm]
        self.lstms = nn.ModuleList(
            nn.LSTM(before, after, batch_first=True)
            for before, after in zip(widths, lstm, strict=False)
        )
        self.norms = nn.ModuleList(nn.BatchNorm1d(width) for width in lstm[:-1])
        for layer, width in zip(self.lstms, lstm, strict=True):
            # Keras, which the paper used, starts with open forget gates.
            nn.init.ones_(layer.get_parameter("bias_ih_l0")[width : 2 * width])
        self.head = nn.Sequential(nn.BatchNorm1d(lstm[-1]))
        before = lstm[-1]
        for width, activation in dense:
            bend = nn.Tanh() if activation == "tanh" else nn.ReLU()
            self.head.extend([nn.Linear(before, width), bend, nn.BatchNorm1d(width)])
            before = width
        output = nn.Linear(before, 1)
        nn.init.normal_(output.weight, std=0.02)
        self.head.extend([output, nn.Tanh()])

    def forward(self, plies: Tensor, ids: Tensor, game: Tensor, mask: Tensor) -> Tensor:
        mean = self.head(self._last_state(plies, mask)) * _TANH_REACH
        return with_even_ranges(torch.cat([mean, mean, mean], 1))

    def losses(self, pieces: Sequence[Batch]) -> Iterator[Tensor]:
        # Joined, since batch norm over games of one length would erase what length tells.
        states = torch.cat([self._last_state(piece.plies, piece.mask) for piece in pieces])
        truth = torch.cat([targets(piece)[:, 2:] for piece in pieces])
        yield nn.functional.mse_loss(self.head(states) * _TANH_REACH, truth).sqrt()

    def _last_state(self, plies: Tensor, mask: Tensor) -> Tensor:
        plies, mask = plies[:, : self.first_plies], mask[:, : self.first_plies]
        with torch.autocast(plies.device.type, torch.bfloat16, self.training and HAS_BFLOAT16):
            states = self.lstms[0](self.standardise(plies))[0]
            for norm, layer in zip(self.norms, list(self.lstms)[1:], strict=True):
                states = layer(norm(states.flatten(0, 1)).view_as(states))[0]
        return at_last_ply(states.float(), mask)
