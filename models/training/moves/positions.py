"""Turns games into the positions that the move network learns from."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import chess
import numpy as np
import torch
from torch import Tensor

from models.long_clocks import with_steady_clocks
from models.moves.categories import EARLY_GIFT
from models.moves.circumstances import CLOCKS, SETTING, circumstances, level_of, time_bins
from models.moves.shortlist import MoveTables, look_at
from models.rating.encoding import RESULT_SIGNS
from models.training.corpus import Example
from models.training.moves.network import LEVEL_CENTRE, LEVEL_UNIT

_HIDE_CLOCKS, _HIDE_ALL = 0.08, 0.08
# The rest of a very long game is shuffling, and would outweigh whole games.
_LAST_PLY = 160
# One game in so many is shown as set-up positions, two plies at a time.
_CUT_UP, _FIRST_CUT = 24, 6
# A position counts for more where the first look would often lose material or miss a win.
_SHARP, _SHARP_WEIGHT = 0.6, 2.0
# A queen hung in the first moves is often left by a premove, or after a think, on purpose. That
# does not show whether a player can see it, so taking it counts for more than leaving it.
_GIFT_WEIGHT = 12.0


class Positions(NamedTuple):
    """`facts` are what the network's opinions should be, NaN where unknown."""

    board_bags: Tensor
    move_bags: Tensor
    priors: Tensor
    totals: Tensor
    played_slot: Tensor
    situations: Tensor
    levels: Tensor
    time_bins: Tensor
    facts: Tensor
    weights: Tensor

    def shuffled(self, size: int, random: np.random.Generator) -> Iterator["Positions"]:
        """Whole batches only, with clocks or all circumstances hidden from a few positions."""
        order = torch.from_numpy(random.permutation(len(self.totals)))
        for start in range(0, len(order) - size + 1, size):
            batch = Positions(*(part.index_select(0, order[start : start + size]) for part in self))
            draws = torch.from_numpy(random.random(size))
            batch.situations[draws < _HIDE_CLOCKS + _HIDE_ALL, CLOCKS] = 0
            batch.situations[draws < _HIDE_ALL, SETTING] = 0
            yield batch

    def to(self, device: torch.device) -> "Positions":
        return Positions(*(part.to(device) for part in self))


def positions_of(examples: Sequence[Example], known: MoveTables, *, in_book: bool) -> Positions:
    games = [_columns(each, known, in_book) for each in examples]
    return Positions(*(torch.from_numpy(np.concatenate(part)) for part in zip(*games, strict=True)))


def _columns(example: Example, known: MoveTables, in_book: bool) -> list[np.ndarray]:
    game = with_steady_clocks(example.game)
    moves = game.moves[:_LAST_PLY]
    starts = [0] if moves.sum() % _CUT_UP else [0, *range(_FIRST_CUT, len(moves), 2)]
    parts = [_shown(*part, known, in_book) for part in _cut(moves, starts)]
    is_black = np.arange(len(game.moves)) % 2
    side = 1 - 2 * is_black
    levels = np.array([level_of(each, game) for each in example.ratings], np.float32)[is_black]
    after = np.tanh(game.evals * side / 400)
    before = np.concatenate([[0], -after[:-1]])
    facts = [
        RESULT_SIGNS.get(game.result, 0) * side,
        1.5 * before,
        3 * np.sqrt(np.maximum(before - after, 0)),
        (levels - LEVEL_CENTRE) / LEVEL_UNIT,
    ]
    *shown, weights = (np.concatenate(each) for each in zip(*parts, strict=True))
    columns: list[np.ndarray] = [
        *shown,
        *(circumstances(game), levels, time_bins(game), np.array(facts, np.float32).T),
        weights,
    ]
    return [each[:_LAST_PLY] for each in columns]


def _cut(moves: np.ndarray, starts: Sequence[int]) -> Iterator[tuple[np.ndarray, chess.Board]]:
    """Each part, which White starts, with its position. The one board moves on."""
    board = chess.Board()
    *parts, last = np.split(moves, starts[1:])
    for part in parts:
        yield part, board
        for move in part.tolist():
            board.push(chess.Move(move & 63, move >> 6 & 63, move >> 12 or None))
    yield last, board


def _shown(
    moves: np.ndarray, start: chess.Board, known: MoveTables, in_book: bool
) -> tuple[np.ndarray, ...]:
    seen = look_at(moves, known, start, in_book=in_book, evidence=False)
    weights = np.where(seen.tactics[:, 0] > _SHARP, _SHARP_WEIGHT, 1).astype(np.float32)
    played = seen.move_bags[np.arange(len(moves)), seen.played_slot]
    weights[(played == EARLY_GIFT).any(1)] = _GIFT_WEIGHT
    return seen.board_bags, seen.move_bags, seen.priors, seen.totals, seen.played_slot, weights
