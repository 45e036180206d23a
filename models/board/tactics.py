"""What can be won by force of captures, in pawns."""

import numpy as np

from models.board.bits import count, lowest
from models.board.compiling import inlined, kernel
from models.board.position import (
    NOTHING,
    PAWN,
    QUEEN,
    Position,
    attackers,
    attacks,
    can_take_king,
    piece_at,
    play,
    victim,
)

LAST_RANK = -1 << 56
VALUES = np.array([0, 1, 3, 3, 5, 9, 40])


@kernel
def material(at: Position, side: int) -> int:
    queens = at.diagonal & at.straight
    minors = at.knights | at.diagonal
    return (
        count(at.pawns & side)
        + 3 * count(minors & side)
        + 5 * count(at.straight & side)
        + count(queens & side)
    )


@inlined
def cheapest(at: Position, pieces: int) -> int:
    """The square of the least valuable of these pieces."""
    for kind in (
        at.pawns,
        at.knights,
        at.diagonal & ~at.straight,
        at.straight & ~at.diagonal,
        at.straight,
    ):
        if pieces & kind:
            return lowest(pieces & kind)
    return lowest(pieces)


@inlined
def cheapest_piece(at: Position, pieces: int) -> int:
    return piece_at(at, cheapest(at, pieces)) if pieces else NOTHING


@inlined
def gain(at: Position, move: int) -> int:
    """The material that a move takes or makes at once."""
    won: int = VALUES[victim(at, move)] + max(0, VALUES[move >> 12] - 1)
    return won


@kernel
def exchange(at: Position, move: int) -> int:
    """The move's outcome if both sides go on capturing on its square while that pays."""
    origin, target = move & 63, move >> 6 & 63
    occupied = (at.us | at.them) & ~(1 << origin)
    balance = gain(at, move)
    on_square = VALUES[move >> 12 if move >> 12 else piece_at(at, origin)]
    floor, ceiling = -99, 99
    while True:
        ceiling = min(ceiling, balance)
        takers = attackers(at, target, occupied) & at.them
        if not takers or ceiling <= floor:
            return max(floor, ceiling)
        square = cheapest(at, takers)
        balance -= on_square
        on_square, occupied = VALUES[piece_at(at, square)], occupied & ~(1 << square)
        floor = max(floor, balance)
        takers = attackers(at, target, occupied) & at.us
        if not takers or ceiling <= floor:
            return min(floor, ceiling)
        square = cheapest(at, takers)
        balance += on_square
        on_square, occupied = VALUES[piece_at(at, square)], occupied & ~(1 << square)


@kernel
def coverage(at: Position) -> int:
    """Every square that we attack."""
    occupied = at.us | at.them
    pawns = at.us & at.pawns
    reached = (pawns & ~0x0101010101010101) << 7 | (pawns & 0x7F7F7F7F7F7F7F7F) << 9
    pieces = at.us & ~at.pawns
    while pieces:
        square = lowest(pieces)
        pieces &= pieces - 1
        reached |= attacks(piece_at(at, square), square, occupied)
    return reached


@kernel
def _winning_capture(at: Position, target: int, to_beat: int) -> tuple[int, int]:
    """Our cheapest legal capture on a square and its outcome, if that is over `to_beat`."""
    prize = VALUES[piece_at(at, target)]
    touching = attackers(at, target, at.us | at.them) if prize > to_beat else 0
    takers, guards = touching & at.us, touching & at.them
    while takers:
        origin = cheapest(at, takers)
        takers &= ~(1 << origin)
        piece = piece_at(at, origin)
        if guards & at.pawns and prize + 1 - VALUES[piece] <= to_beat:
            break
        move = origin | target << 6 | (QUEEN << 12 if target >= 56 and piece == PAWN else 0)
        won = exchange(at, move) if guards else gain(at, move)
        if won <= to_beat:
            break
        if not can_take_king(play(at, move)):
            return move, won
    return 0, 0


@kernel
def best_exchanges(at: Position, among: int) -> tuple[int, int]:
    """What our best and second best captures on these squares win, each on its own."""
    best = second = 0
    targets = among & at.them & ~at.kings
    while targets:
        won = _winning_capture(at, lowest(targets), second)[1]
        targets &= targets - 1
        best, second = max(best, won), max(second, min(best, won))
    return best, second


@kernel
def best_grab(at: Position) -> int:
    """What our best capture or promotion wins after their best capture in reply, anywhere."""
    best = 0
    targets = coverage(at) & at.them & ~at.kings
    while targets:
        move = _winning_capture(at, lowest(targets), best)[0]
        targets &= targets - 1
        if move:
            after = play(at, move)
            best = max(best, gain(at, move) - best_exchanges(after, coverage(after))[0])
    promotions = (at.us & at.pawns) << 8 & ~(at.us | at.them) & LAST_RANK
    if promotions:
        target = lowest(promotions)
        move = target - 8 | target << 6 | QUEEN << 12
        if not can_take_king(play(at, move)):
            best = max(best, exchange(at, move))
    return best


@inlined
def square_safety(at: Position, square: int, occupied: int) -> int:
    """Their cheapest attacker of a square, and whether we cover it, as one of 14 values."""
    touching = attackers(at, square, occupied)
    return cheapest_piece(at, touching & at.them) * 2 + (touching & at.us != 0)
