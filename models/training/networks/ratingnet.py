"""RatingNet's design (arXiv 2409.11506): boards through a CNN, plus the clock, into a BiLSTM."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor, nn

from models.training.batches import Batch
from models.training.networks.base import Network, Standardise, targets, with_even_ranges


class RatingNetNetwork(Network):
    bits: Tensor

    def __init__(self, sample: Tensor, channels: int = 16, width: int = 64) -> None:
        super().__init__()
        self.standardise = Standardise(sample)
        self.register_buffer("bits", (torch.arange(256)[:, None] >> torch.arange(8) & 1).float())
        self.cnn = nn.Sequential()
        before = 12
        for after in (channels, 2 * channels, 4 * channels):
            convolution = nn.Conv2d(before, after, 3, padding=1)
            self.cnn.extend([convolution, nn.BatchNorm2d(after), nn.LeakyReLU(), nn.AvgPool2d(2)])
            before = after
        self.lstm = nn.LSTM(before + 1, width, batch_first=True, bidirectional=True)
        self.head = nn.Sequential(nn.Linear(2 * width, width), nn.LeakyReLU(), nn.Linear(width, 2))

    def forward(self, plies: Tensor, ids: Tensor, game: Tensor, mask: Tensor) -> Tensor:
        planes = nn.functional.embedding(ids, self.bits).view(-1, 12, 8, 8)
        boards = self.cnn(planes.contiguous(memory_format=torch.channels_last))
        steps = [boards.reshape(ids.shape[0], ids.shape[1], -1), self.standardise(plies)]
        states = self.lstm(torch.cat(steps, -1) * mask[..., None])[0]
        sides = self.head((states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))
        return with_even_ranges(torch.cat([sides, sides.mean(1, keepdim=True)], 1))

    def losses(self, pieces: Sequence[Batch]) -> Iterator[Tensor]:
        for piece in pieces:
            guesses = self.forward(*piece[:4])[:, :2, 0]
            yield nn.functional.l1_loss(guesses, targets(piece)[:, :2]) / len(pieces)
