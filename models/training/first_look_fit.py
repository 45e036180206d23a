"""Fits the first look in one pass of Adagrad."""

from collections.abc import Iterable

import numpy as np

from models.board.compiling import compiled, kernel
from models.board.first_look import (
    HEADS,
    HIDDEN,
    Choice,
    Floats,
    Ints,
    fill_chances,
    new_choice,
    weigh,
)
from models.board.position import play, start
from models.board.traits import TRAIT_VALUES

_RATE = 0.06
_NEGLIGIBLE = 0.004
_LAST_PLY = 140


def fit_first_look(
    games: Iterable[tuple[Ints, Floats]], total: int, seed: int
) -> tuple[Floats, Floats, float]:
    """Takes `total` games with both sides' strengths. Returns table, heads and the late loss."""
    random = np.random.default_rng(seed)
    table = random.normal(0, 0.03, (TRAIT_VALUES, HIDDEN)).astype(np.float32)
    heads = random.normal(0, 0.2, (HEADS, HIDDEN)).astype(np.float32)
    heads[1:] *= 0.1
    table_energy = np.full(TRAIT_VALUES, 1, np.float32)
    head_energy = np.full(HEADS, 10, np.float32)
    choice, loss = new_choice(), 3.0
    for index, (moves, strengths) in enumerate(games):
        pace = _RATE * min(1.0, 2.05 - 2 * index / total)
        latest = _learn(
            moves[:_LAST_PLY], strengths, table, heads, table_energy, head_energy, choice, pace
        )
        loss += (latest - loss) / min(index + 1, 3000)
    return table, heads, loss


@kernel
def _step(table: Floats, energy: Floats, rows: Ints, gradient: Floats, rate: float) -> None:
    size = np.float32(0)
    for unit in range(len(gradient)):
        size += gradient[unit] * gradient[unit]
    for row in rows:
        energy[row] += size / HIDDEN
        step = np.float32(rate) / np.sqrt(energy[row])
        for unit in range(len(gradient)):
            table[row, unit] -= step * gradient[unit]


@compiled
def _learn(
    game: Ints,
    strengths: Floats,
    table: Floats,
    heads: Floats,
    table_energy: Floats,
    head_energy: Floats,
    choice: Choice,
    pace: float,
) -> float:
    at, loss = start(), 0.0
    direction, gradient = np.empty(HIDDEN, np.float32), np.empty(HIDDEN, np.float32)
    shared, pull = np.empty(HIDDEN, np.float32), np.empty(HIDDEN, np.float32)
    head_rows = np.arange(HEADS)
    for ply in range(len(game)):
        total, contexts, played, _ = weigh(at, game, ply, 0, table, heads, choice)
        strength = strengths[ply & 1]
        fill_chances(choice, total, strength)
        loss -= np.log(choice.chances[played])
        for unit in range(HIDDEN):
            direction[unit] = heads[0, unit] + strength * (
                heads[1, unit] + strength * heads[2, unit]
            )
            shared[unit] = pull[unit] = 0
        # Unlikely rivals are left out for speed; the errors must still sum to zero.
        rivals = np.float32(0)
        for row in range(total):
            if row != played and choice.chances[row] >= _NEGLIGIBLE:
                rivals += choice.chances[row]
        for row in range(total):
            error = -rivals if row == played else choice.chances[row]
            if row != played and error < _NEGLIGIBLE:
                continue
            units = choice.hidden[row]
            for unit in range(len(units)):
                gradient[unit] = error * direction[unit] * np.float32(units[unit] > 0)
                shared[unit] += gradient[unit]
                pull[unit] += error * units[unit]
            _step(table, table_energy, choice.traits[row], gradient, pace)
        _step(table, table_energy, choice.context[:contexts], shared, pace / 3)
        for head in range(HEADS):
            _step(heads, head_energy, head_rows[head : head + 1], pull, pace / 3**head)
            for unit in range(HIDDEN):
                pull[unit] *= strength
        at = play(at, choice.moves[played])
    return loss / len(game)
