"""The move network.

It reads the board and the shortlisted moves once, blind to rating and clock, and gives each move
a few scores. Level and circumstances only weigh those scores, so a further rating costs little.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.moves import circumstances
from models.moves.categories import BOARD_CATEGORIES, MOVE_CATEGORIES, SLOTS
from models.moves.model import HINTS, OPINIONS
from models.moves.shortlist import FIRST_PRIORS, PRIORS

LEVEL_CENTRE, LEVEL_UNIT = 1650.0, 450.0
_SCORES, _GIST, _HEAD = 16, 32, 64


class Reading(NamedTuple):
    """`gist` tells how long the played move takes; `hints` and `opinions` serve the guess."""

    scores: Tensor
    gist: Tensor
    hints: Tensor
    opinions: Tensor


def _normed(states: Tensor) -> Tensor:
    return functional.layer_norm(states, [int(states.shape[-1])])


class _Block(nn.Module):
    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.up, self.down = nn.Linear(width, hidden), nn.Linear(hidden, width, bias=False)
        nn.init.normal_(self.down.weight, std=0.01)

    def forward(self, states: Tensor) -> Tensor:
        change: Tensor = self.down(self.up(_normed(states)).relu())
        return states + change


class MoveNetwork(nn.Module):
    """The tables are summed outside it: see `bags.py`, and `models.board.sums` in serving."""

    def __init__(self, width: int = 96, board_width: int = 192) -> None:
        super().__init__()
        self.move_table = nn.Parameter(torch.randn(MOVE_CATEGORIES, width) * 0.04)
        self.board_table = nn.Parameter(torch.randn(BOARD_CATEGORIES, board_width) * 0.04)
        self.board = nn.Sequential(*(_Block(board_width, 2 * board_width) for _ in range(2)))
        self.colour = nn.Linear(board_width, 2 * width)
        self.alone = _Block(width, 2 * width)
        self.salience = nn.Linear(width, 2, bias=False)
        self.rivals = nn.Linear(2 * width + board_width, board_width)
        self.recolour = nn.Linear(board_width, 2 * width)
        self.together = _Block(width, 2 * width)
        self.score = nn.Linear(width, _SCORES, bias=False)
        self.sum_up = nn.Linear(2 * width + board_width, _GIST + 2 * _HEAD)
        self.hint = nn.Linear(2 * _HEAD, HINTS)
        self.opine = nn.Linear(HINTS, OPINIONS)
        self.situate = nn.Linear(circumstances.COLUMNS, 2 * _HEAD)
        self.grade = nn.Linear(2, 2 * _HEAD, bias=False)
        self.weigh = nn.Linear(_HEAD, _SCORES + PRIORS)
        self.weigh_by_level = nn.Linear(2, _SCORES + PRIORS)
        self.time_gist = nn.Linear(_GIST + 2, _HEAD)
        self.time = nn.Sequential(
            nn.SiLU(),
            nn.Linear(_HEAD, _HEAD),
            nn.SiLU(),
            nn.Linear(_HEAD, len(circumstances.TYPICAL_SECONDS)),
        )
        self._start_as_the_first_look()

    @torch.no_grad()
    def _start_as_the_first_look(self) -> None:
        for layer in (self.colour, self.recolour, self.score, self.weigh, self.weigh_by_level):
            layer.weight.mul_(0.1)
        self.weigh.bias.zero_()
        tactics = _SCORES + FIRST_PRIORS
        self.weigh_by_level.bias[:tactics] = torch.tensor([0.25] * _SCORES + [1, 0, 0, 0.5])
        self.weigh_by_level.bias[tactics:] = 0.1
        self.weigh_by_level.weight[_SCORES + 1, 0] = self.weigh_by_level.weight[_SCORES + 2, 1] = 1

    def read(
        self, board: Tensor, moves: Tensor, priors: Tensor, shut: Tensor, played: Tensor
    ) -> Reading:
        """`shut` is very negative for an empty slot; `played` is 1 for the slot played."""
        board = _normed(self.board(board))
        gain, shift = self.colour(board)[:, None].chunk(2, -1)
        moves = self.alone(torch.addcmul(shift, moves, 1 + gain))
        likely = priors[..., 0] + shut
        salience = (self.salience(moves).transpose(1, 2) + likely[:, None]).softmax(-1)
        field = _normed(salience.to(moves.dtype) @ moves).flatten(1)
        board = self.rivals(torch.cat([field, board], -1)).relu() + board
        gain, shift = self.recolour(board)[:, None].chunk(2, -1)
        moves = _normed(self.together(torch.addcmul(shift, moves, 1 + gain)))
        scores = self.score(moves).float()
        usual = (scores.sum(-1) / 4 + likely).softmax(-1).detach()
        pair = torch.stack([played, played - usual], 1).to(moves.dtype) @ moves
        summary = self.sum_up(torch.cat([pair.flatten(1), board], -1))
        hints = functional.silu(self.hint(summary[:, _GIST:].relu()))
        return Reading(
            torch.cat([scores, priors], -1),
            summary[:, :_GIST].float(),
            hints.float(),
            self.opine(hints).float(),
        )

    def foresee(
        self, reading: Reading, shut: Tensor, played: Tensor, situations: Tensor, levels: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Log chances of each slot and of each time bin, shaped (ply, question, slot or bin).

        A question is one of `situations`, shaped (ply, question, column), with its level.
        """
        level = (levels[..., None] - LEVEL_CENTRE) / LEVEL_UNIT
        level = torch.cat([level, level * level / 2], -1)
        for_moves, for_time = (self.situate(situations) + self.grade(level)).chunk(2, -1)
        weights = self.weigh(functional.silu(for_moves)) + self.weigh_by_level(level)
        slots = (weights @ reading.scores.transpose(1, 2) + shut[:, None]).log_softmax(-1)
        chance = (slots.detach() * played[:, None]).sum(-1, keepdim=True)
        gist = reading.gist[:, None].expand(-1, chance.shape[1], -1)
        for_time = for_time + self.time_gist(torch.cat([gist, chance / 2, chance.exp()], -1))
        return slots, self.time(for_time).log_softmax(-1)


def slot_marks(totals: Tensor, played_slot: Tensor) -> tuple[Tensor, Tensor]:
    """`shut` and `played`, as the network takes them."""
    slots = torch.arange(SLOTS, device=totals.device)
    return (slots >= totals[:, None]) * -1e4, (slots == played_slot[:, None]).float()
