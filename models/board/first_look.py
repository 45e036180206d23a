"""A first look at a position: a small table model of which move a player of a strength picks.

Each move's traits are embedded and summed into one hidden layer, which gives its logit as
`a + strength * b + strength² * c`. It shortlists the moves that the move network studies.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.blind import MIRROR_MOVE
from models.board.bits import count, flip
from models.board.compiling import compiled, kernel
from models.board.position import (
    MAX_MOVES,
    Position,
    in_check,
    legal_moves,
    passed,
    play,
    start,
)
from models.board.replay import own_view
from models.board.sums import add_rows
from models.board.tactics import coverage, exchange, gain, material
from models.board.traits import (
    MATE,
    MAX_POSITION_TRAITS,
    MOVE_TRAITS,
    describe_moves,
    describe_position,
)

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
HIDDEN = 32
HEADS = 3
_STRENGTHS = (-1.5, 0.0, 1.5)
_BOARD_COLUMNS = 20
_CHOICE_COLUMNS = 12
COLUMNS = _BOARD_COLUMNS + _CHOICE_COLUMNS + HIDDEN
# The played move's first traits are embedded again by the rating network.
PLAYED_TRAITS = 8


class Choice(NamedTuple):
    """Scratch space for one position; rows are its legal moves."""

    moves: Ints
    spare: Ints
    nets: Ints
    traits: Ints
    context: Ints
    shared: Floats
    hidden: Floats
    logits: Floats
    chances: Floats


def new_choice() -> Choice:
    return Choice(
        np.zeros(MAX_MOVES, np.int64),
        np.zeros(MAX_MOVES, np.int64),
        np.zeros(MAX_MOVES, np.int64),
        np.zeros((MAX_MOVES, MOVE_TRAITS), np.int64),
        np.zeros(MAX_POSITION_TRAITS, np.int64),
        np.zeros(HIDDEN, np.float32),
        np.zeros((MAX_MOVES, HIDDEN), np.float32),
        np.zeros((MAX_MOVES, HEADS), np.float32),
        np.zeros(MAX_MOVES, np.float32),
    )


@kernel
def _activate(units: Floats, heads: Floats) -> tuple[np.float32, np.float32, np.float32]:
    level = slope = curve = np.float32(0)
    for unit in range(len(units)):
        active = units[unit] if units[unit] > 0 else np.float32(0)
        units[unit] = active
        level += active * heads[0, unit]
        slope += active * heads[1, unit]
        curve += active * heads[2, unit]
    return level, slope, curve


@kernel
def weigh(
    at: Position, game: Ints, ply: int, earlier: int, table: Floats, heads: Floats, choice: Choice
) -> tuple[int, int, int, int]:
    """Fills `choice`. Returns how many moves and context traits, the played row, the danger.

    `earlier` is how many plies came before a set-up position.
    """
    total = legal_moves(at, choice.moves)
    our_last = own_view(game[ply - 2], ply) if ply > 1 else MIRROR_MOVE
    their_last = own_view(game[ply - 1], ply) if ply else MIRROR_MOVE
    danger = describe_moves(
        at, choice.moves[:total], our_last, their_last, choice.spare, choice.traits, choice.nets
    )
    contexts = describe_position(at, earlier + ply, their_last, choice.context)
    shared, hidden = choice.shared, choice.hidden
    for unit in range(HIDDEN):
        shared[unit] = 0
    add_rows(shared, table, choice.context[:contexts])
    played = 0
    for row in range(total):
        if choice.moves[row] == own_view(game[ply], ply):
            played = row
        for unit in range(HIDDEN):
            hidden[row, unit] = shared[unit]
        add_rows(hidden[row], table, choice.traits[row])
        choice.logits[row, 0], choice.logits[row, 1], choice.logits[row, 2] = _activate(
            hidden[row], heads
        )
    return total, contexts, played, danger


@kernel
def fill_chances(choice: Choice, total: int, strength: float) -> None:
    logits, chances = choice.logits, choice.chances
    top, mass = -1e9, 0.0
    for row in range(total):
        chances[row] = logits[row, 0] + strength * (logits[row, 1] + strength * logits[row, 2])
        top = max(top, chances[row])
    for row in range(total):
        chances[row] = np.exp(np.float32(max(chances[row] - top, -30.0)))
        mass += chances[row]
    share = np.float32(1 / mass)
    for row in range(total):
        chances[row] *= share


@kernel
def _write_board(
    at: Position, choice: Choice, total: int, played: int, danger: int, out: Floats
) -> None:
    move, net = choice.moves[played], choice.nets[played]
    after = play(at, move)
    best, as_good = -MATE, 0
    for row in range(total):
        best = max(best, choice.nets[row])
    for row in range(total):
        as_good += choice.nets[row] == best
    ours, theirs = material(at, at.us), material(at, at.them)
    our_cover, their_cover = coverage(passed(after)), coverage(after)
    mine = flip(after.them)
    values = (
        np.sqrt(total) / 3 - 1.7,
        1.0 * (total == 1),
        np.log(as_good) / 2,
        np.tanh((ours - theirs) / 3),
        (ours - theirs) / 10,
        (ours + theirs) / 25 - 2,
        1.0 * in_check(at),
        1.0 * in_check(after),
        1.0 * (net == MATE),
        1.0 * (best == MATE and net != MATE),
        np.tanh(best / 4),
        np.tanh(net / 4),
        np.log1p(min(best - net, 9)),
        np.log1p(danger),
        np.log1p(gain(at, move)),
        np.tanh(exchange(at, move) / 3),
        (count(our_cover) - count(their_cover)) / 10,
        count(mine & ~at.kings & ~our_cover) / 3,
        count(mine & 0x6E & ~at.kings) / 3,
        count(at.pawns) / 8 - 1,
    )
    for column, value in enumerate(values):
        out[column] = value


@kernel
def _write_choice(choice: Choice, total: int, played: int, out: Floats) -> None:
    chances, logits = choice.chances, choice.logits
    for index in (0, 2, 1):  # The middle strength comes last, so its chances stay filled.
        fill_chances(choice, total, _STRENGTHS[index])
        out[index] = np.log(chances[played])
        rank = 0
        for row in range(total):
            rank += chances[row] > chances[played]
        out[3 + index] = np.log1p(rank) - 1
    entropy = curve = slope = slope_squared = net = 0.0
    for row in range(total):
        chance = chances[row]
        entropy -= chance * (logits[row, 0] - logits[played, 0] + out[1])
        slope += chance * logits[row, 1]
        curve += chance * logits[row, 2]
        slope_squared += chance * logits[row, 1] ** 2
        net += chance * min(choice.nets[row], 9)
    out[0], out[1], out[2] = 3 * (out[0] - out[1]), out[1] / 1.5 + 1.2, 3 * (out[2] - out[1])
    out[6] = entropy - 1.8
    out[7] = 4 * (logits[played, 1] - slope)
    out[8] = 6 * np.sqrt(max(slope_squared - slope**2, 0.0)) - 1
    out[9] = np.tanh((min(choice.nets[played], 9) - net) / 2)
    out[10] = 2 * chances[played]
    out[11] = 2 * logits[played, 2] - 2 * curve
    # How the played move differs from the expected one, unit by unit.
    surprise = out[_CHOICE_COLUMNS:]
    for unit in range(len(surprise)):
        surprise[unit] = choice.hidden[played, unit]
    for row in range(total):
        chance, units = chances[row], choice.hidden[row]
        for unit in range(len(surprise)):
            surprise[unit] -= chance * units[unit]


@kernel
def write_ply(
    at: Position, choice: Choice, total: int, played: int, danger: int, out: Floats, ids: Ints
) -> None:
    """Writes `COLUMNS` numbers and the played move's traits, for a `choice` just weighed."""
    _write_board(at, choice, total, played, danger, out)
    _write_choice(choice, total, played, out[_BOARD_COLUMNS:])
    for trait in range(len(ids)):
        ids[trait] = choice.traits[played, trait]


@compiled
def observe(
    game: Ints, table: Floats, heads: Floats, choice: Choice, out: Floats, ids: Ints
) -> None:
    at = start()
    for ply in range(len(game)):
        total, _, played, danger = weigh(at, game, ply, 0, table, heads, choice)
        write_ply(at, choice, total, played, danger, out[ply], ids[ply])
        at = play(at, choice.moves[played])
