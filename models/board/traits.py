"""Describes a position and each of its legal moves as categories, for models to embed."""

import numpy as np
from numpy.typing import NDArray

from models.blind import MIRROR_MOVE
from models.board.bits import FILES, KING_ATTACKS, count, distance, lowest
from models.board.compiling import inlined, kernel
from models.board.position import (
    BISHOP,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    Position,
    attacks,
    in_check,
    legal_moves,
    passed,
    piece_at,
    play,
    victim,
)
from models.board.tactics import (
    best_exchanges,
    best_grab,
    exchange,
    gain,
    material,
    square_safety,
)

Ints = NDArray[np.int64]
MATE = 30
# How many values each trait takes, in the order that `_describe` writes them.
_MOVE_TRAITS = {
    "target": 3 * 6 * 64,
    "origin": 3 * 6 * 64,
    "capture": 6 * 10 * 3,
    "exchange": 6 * 11,
    "threats made": 6 * 6 * 6,
    "danger before and after": 6 * 6,
    "last moves": 6 * 4 * 4,
    "file": 6 * 4 * 3 * 2,
    "origin safety": 6 * 14,
    "target safety": 6 * 14,
    "their last square": 8 * 8 * 2,
    "their king": 6 * 8 * 3 * 4,
    "our king": 6 * 8 * 8,
    "mobility": 6 * 8 * 8,
    "direction": 6 * 8 * 15,
    "pressure": 6 * 6 * 3,
    "support": 6 * 5 * 5,
    "outcome": 11 * 11,
}
_POSITION_TRAITS = {
    "men": 12 * 64,
    "material": 16,
    "ply": 32,
    "balance": 11,
    "check and castling": 8,
    "their last move": 7 * 64,
}
_OFFSETS = np.cumsum([0, *_MOVE_TRAITS.values(), *_POSITION_TRAITS.values()])
MOVE_TRAITS = len(_MOVE_TRAITS)
MOVE_TRAIT_VALUES = int(_OFFSETS[MOVE_TRAITS])
TRAIT_VALUES = int(_OFFSETS[-1])
MAX_POSITION_TRAITS = 32 + len(_POSITION_TRAITS) - 1
_PAWN_BUCKETS = np.array([0, 1, 2, 3, 3, 4, 4, 4, 5])
_MOBILITY_BUCKETS = np.array([0, 1, 2, 3, 4, 4, 5, 5, 6, 6, 6, 7])


@inlined
def bucket(pawns: int) -> int:
    """0 to 5."""
    size: int = _PAWN_BUCKETS[min(pawns, 8)]
    return size


@inlined
def signed_bucket(pawns: int) -> int:
    """0 to 10."""
    return 5 + bucket(pawns) if pawns >= 0 else 5 - bucket(-pawns)


@kernel
def describe_position(at: Position, ply: int, their_last: int, traits: Ints) -> int:
    """Fills `traits` and returns how many there are. With no last move, it is `MIRROR_MOVE`."""
    total = 0
    men = at.us | at.them
    while men:
        square = lowest(men)
        men &= men - 1
        kind = piece_at(at, square) - 1 + 6 * (at.them >> square & 1)
        traits[total] = _OFFSETS[MOVE_TRAITS] + kind * 64 + square
        total += 1
    ours, theirs = material(at, at.us), material(at, at.them)
    landed = their_last >> 6 & 63
    others = (
        min((ours + theirs) // 5, 15),
        min(ply // 2, 16) + min(max(ply - 32, 0) // 8, 15),
        signed_bucket(ours - theirs),
        in_check(at) * 4 + (at.castling & 0xFF != 0) * 2 + (at.castling & ~0xFF != 0),
        (piece_at(at, landed) if their_last != MIRROR_MOVE else 0) * 64 + landed,
    )
    for index, value in enumerate(others):
        traits[total + index] = _OFFSETS[MOVE_TRAITS + 1 + index] + value
    return total + len(others)


@inlined
def _file_trait(at: Position, piece: int, target: int) -> int:
    file = FILES[target & 7]
    beside = FILES[max((target & 7) - 1, 0)] | FILES[min((target & 7) + 1, 7)]
    ahead = -256 << (target & 56)
    own, other = at.pawns & at.us, at.pawns & at.them
    openness: int = (own & file != 0) * 2 + (other & file != 0)
    challengers = 0 if not other & (file | beside) & ahead else 1 + (other & beside & ahead != 0)
    has_neighbour: int = own & beside & ~file != 0
    return (((piece - 1) * 4 + openness) * 3 + challengers) * 2 + has_neighbour


@inlined
def _dearest(at: Position, pieces: int) -> int:
    best = 0
    while pieces:
        best = max(best, piece_at(at, lowest(pieces)))
        pieces &= pieces - 1
    return best


@inlined
def _describe(
    at: Position, move: int, our_last: int, their_last: int, danger: int, spare: Ints, row: Ints
) -> int:
    """Writes all but the move's last trait, and returns the material that it nets."""
    origin, target = move & 63, move >> 6 & 63
    piece, taken = piece_at(at, origin), victim(at, move)
    kind = piece - 1
    before = at.us | at.them
    occupied = before & ~(1 << origin) | 1 << target
    after = play(at, move)
    check = 0
    if in_check(after):
        check = 1 if legal_moves(after, spare) else 2
    lost = best_grab(after)
    stage = min(max(count(before & ~at.pawns) - 4, 0) // 5, 2)
    if move >> 12:
        taken = 7 if move >> 12 == QUEEN else 8
    elif piece == KING and abs(target - origin) == 2:
        taken = 6 if target > origin else 9
    reach, old_reach = attacks(piece, target, occupied), attacks(piece, origin, before)
    threat, second_threat = best_exchanges(passed(after), reach)
    their_king, our_king = lowest(at.kings & at.them), lowest(at.kings & at.us)
    their_square, our_square = their_last >> 6 & 63, our_last >> 6 & 63
    again = 1 + (target == our_last & 63) if origin == our_square else 0
    if not again and distance(target, our_square) <= 1:
        again = 3
    their_reach = attacks(max(piece_at(at, their_square), KNIGHT), their_square, before)
    if piece_at(at, their_square) == PAWN:
        their_reach = attacks(PAWN, their_square ^ 56, 0)
        chased = their_reach >> (origin ^ 56) & 1
    else:
        chased = their_reach >> origin & 1
    answers = chased * 2 + (reach >> their_square & 1)
    behind = attacks(piece, target, occupied & ~reach) & ~reach if BISHOP <= piece < KING else 0
    pin = 2 if behind & at.them & at.kings else int(behind & at.them & at.straight != 0)
    approach = 1 + np.sign(distance(target, their_king) - distance(origin, their_king))
    king_zone = min(count(reach & KING_ATTACKS[their_king]), 3)
    row[0] = (stage * 6 + kind) * 64 + target
    row[1] = (stage * 6 + kind) * 64 + origin
    row[2] = (kind * 10 + taken) * 3 + check
    row[3] = kind * 11 + signed_bucket(exchange(at, move))
    row[4] = (kind * 6 + bucket(threat)) * 6 + bucket(second_threat)
    row[5] = bucket(danger) * 6 + bucket(lost)
    row[6] = (kind * 4 + again) * 4 + answers
    row[7] = _file_trait(at, piece, target)
    row[8] = kind * 14 + square_safety(at, origin, before)
    row[9] = kind * 14 + square_safety(at, target, before & ~(1 << origin))
    row[10] = (distance(target, their_square) * 8 + distance(origin, their_square)) * 2 + (
        taken != 0
    )
    row[11] = ((kind * 8 + distance(target, their_king)) * 3 + approach) * 4 + king_zone
    row[12] = (kind * 8 + (our_king & 7)) * 8 + (target & 7)
    row[13] = (
        kind * 8 + _MOBILITY_BUCKETS[min(count(old_reach & ~at.us), 11)]
    ) * 8 + _MOBILITY_BUCKETS[min(count(reach & ~at.us), 11)]
    row[14] = (kind * 8 + abs((target & 7) - (origin & 7))) * 15 + (target >> 3) - (origin >> 3) + 7
    row[15] = (kind * 6 + _dearest(at, reach & at.them & ~at.kings)) * 3 + pin
    row[16] = (kind * 5 + min(count(old_reach & at.us), 4)) * 5 + min(
        count(reach & at.us & occupied), 4
    )
    for index in range(MOVE_TRAITS - 1):
        row[index] += _OFFSETS[index]
    return MATE if check == 2 else gain(at, move) - lost


@inlined
def is_forcing(traits: Ints) -> bool:
    """Whether the move so described takes, checks or threatens a piece."""
    threat = (traits[4] - _OFFSETS[4]) // 6 % 6
    return bool((traits[2] - _OFFSETS[2]) % 30 or threat > 1)


@kernel
def describe_moves(
    at: Position, moves: Ints, our_last: int, their_last: int, spare: Ints, traits: Ints, nets: Ints
) -> int:
    """Fills a row of `traits` and the net material for each move; returns what hung before."""
    danger = 0 if in_check(at) else best_grab(passed(at))
    best = -MATE
    for index, move in enumerate(moves):
        nets[index] = _describe(at, move, our_last, their_last, danger, spare, traits[index])
        best = max(best, nets[index])
    for index in range(len(moves)):
        shortfall = best - nets[index]
        rivals = bucket(shortfall) + (5 if best == MATE and shortfall else 0)
        outcome = signed_bucket(nets[index]) * 11 + rivals
        traits[index, MOVE_TRAITS - 1] = _OFFSETS[MOVE_TRAITS - 1] + outcome
    return danger
