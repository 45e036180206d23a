"""What checks bring: mates, and forks that win material."""

import numpy as np
from numpy.typing import NDArray

from models.board.bits import KING_ATTACKS, THEIR_PAWN_ATTACKS, lowest
from models.board.compiling import kernel
from models.board.position import (
    PAWN,
    QUEEN,
    Position,
    attackers,
    attacks,
    can_take_king,
    in_check,
    legal_moves,
    passed,
    piece_at,
    play,
    targets_of,
)
from models.board.tactics import LAST_RANK, best_exchanges, best_grab, exchange, gain
from models.board.traits import bucket

Ints = NDArray[np.int64]
# What `best_check` returns: none, only unsafe ones, a safe one, forks by gain, mate.
_UNSAFE, _SAFE, MATING = 1, 2, 6
CHECK_KINDS = MATING + 1


@kernel
def _is_mated(at: Position, spare: Ints) -> bool:
    king = lowest(at.kings & at.us)
    occupied = (at.us | at.them) & ~(1 << king)
    flights = KING_ATTACKS[king] & ~at.us
    while flights:
        if not attackers(at, lowest(flights), occupied) & at.them:
            return False
        flights &= flights - 1
    return legal_moves(at, spare) == 0


@kernel
def best_check(at: Position, spare: Ints) -> int:
    """The most that one of our direct checks achieves, as one of `CHECK_KINDS`."""
    best = 0
    king, occupied = lowest(at.kings & at.them), at.us | at.them
    pieces = at.us & ~at.kings
    while pieces:
        origin = lowest(pieces)
        pieces &= pieces - 1
        piece = piece_at(at, origin)
        if piece == PAWN:
            checking = THEIR_PAWN_ATTACKS[king] | LAST_RANK
        else:
            checking = attacks(piece, king, occupied)
        targets = targets_of(at, piece, origin) & checking & ~at.kings
        while targets:
            target = lowest(targets)
            targets &= targets - 1
            move = origin | target << 6 | (QUEEN << 12 if piece == PAWN and target >= 56 else 0)
            after = play(at, move)
            if can_take_king(after) or not in_check(after):
                continue
            if _is_mated(after, spare):
                return MATING
            if exchange(at, move) < 0:
                best = max(best, _UNSAFE)
                continue
            reach = attacks(piece, target, occupied & ~(1 << origin))
            won = gain(at, move) + best_exchanges(passed(after), reach)[0]
            best = max(best, _SAFE + (bucket(won) + 1) // 2)
    return best


@kernel
def after_check(at: Position, replies: Ints, spare: Ints) -> tuple[int, int]:
    """For the side in check: its replies, and the least that the checker then nets, 6 for mate."""
    total = legal_moves(at, replies)
    least = 6
    for reply in replies[:total]:
        after = play(at, reply)
        if best_check(after, spare) != MATING:
            least = min(least, bucket(max(best_grab(after) - gain(at, reply), 0)))
    return total, least
