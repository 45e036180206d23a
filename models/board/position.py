"""Standard chess, always seen from the side to move, which plays up the board.

A move is `origin | target << 6 | promotion << 12` in that same view.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.board.bits import (
    KING_ATTACKS,
    KNIGHT_ATTACKS,
    OUR_PAWN_ATTACKS,
    THEIR_PAWN_ATTACKS,
    bishop_attacks,
    flip,
    lowest,
    rook_attacks,
)
from models.board.compiling import inlined, kernel

NOTHING, PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(7)
MAX_MOVES = 256


class Position(NamedTuple):
    """Bitboards. A queen is both a diagonal and a straight slider."""

    us: int
    them: int
    pawns: int
    knights: int
    diagonal: int
    straight: int
    kings: int
    castling: int
    en_passant: int


@kernel
def start() -> Position:
    pawns, knights, diagonal, straight, kings, rooks = 0xFF00, 0x42, 0x2C, 0x89, 0x10, 0x81
    return Position(
        0xFFFF,
        flip(0xFFFF),
        pawns | flip(pawns),
        knights | flip(knights),
        diagonal | flip(diagonal),
        straight | flip(straight),
        kings | flip(kings),
        rooks | flip(rooks),
        0,
    )


@inlined
def piece_at(at: Position, square: int) -> int:
    return (
        (at.pawns >> square & 1) * PAWN
        + (at.knights >> square & 1) * KNIGHT
        + (at.diagonal >> square & 1) * BISHOP
        + (at.straight >> square & 1) * ROOK
        - ((at.diagonal & at.straight) >> square & 1) * (BISHOP + ROOK - QUEEN)
        + (at.kings >> square & 1) * KING
    )


@inlined
def attacks(piece: int, square: int, occupied: int) -> int:
    """The squares that one of our pieces attacks."""
    reached = 0
    if piece == PAWN:
        reached = OUR_PAWN_ATTACKS[square]
    elif piece == KNIGHT:
        reached = KNIGHT_ATTACKS[square]
    elif piece == KING:
        reached = KING_ATTACKS[square]
    else:
        if piece != ROOK:
            reached |= bishop_attacks(square, occupied)
        if piece != BISHOP:
            reached |= rook_attacks(square, occupied)
    return reached


@inlined
def attackers(at: Position, square: int, occupied: int) -> int:
    """The pieces of both sides that attack a square."""
    found: int = (
        THEIR_PAWN_ATTACKS[square] & at.pawns & at.us
        | OUR_PAWN_ATTACKS[square] & at.pawns & at.them
        | KNIGHT_ATTACKS[square] & at.knights
        | KING_ATTACKS[square] & at.kings
        | bishop_attacks(square, occupied) & at.diagonal
        | rook_attacks(square, occupied) & at.straight
    )
    return found & occupied


@inlined
def in_check(at: Position) -> bool:
    return attackers(at, lowest(at.kings & at.us), at.us | at.them) & at.them != 0


@inlined
def can_take_king(at: Position) -> bool:
    """Whether the move that led here was illegal."""
    return attackers(at, lowest(at.kings & at.them), at.us | at.them) & at.us != 0


@inlined
def passed(at: Position) -> Position:
    """The same men with the other side to move."""
    return Position(
        flip(at.them),
        flip(at.us),
        flip(at.pawns),
        flip(at.knights),
        flip(at.diagonal),
        flip(at.straight),
        flip(at.kings),
        flip(at.castling),
        0,
    )


@inlined
def play(at: Position, move: int) -> Position:
    origin, target, promotion = move & 63, move >> 6 & 63, move >> 12
    piece = piece_at(at, origin)
    landing = 1 << target
    cleared = 1 << origin | landing
    rook_landing = en_passant = 0
    castling = at.castling & ~cleared
    if piece == PAWN:
        if landing == at.en_passant:
            cleared |= 1 << (target - 8)
        elif target - origin == 16:
            en_passant = 1 << (origin + 8)
        if promotion:
            piece = promotion
    elif piece == KING:
        castling &= ~0xFF
        if abs(target - origin) == 2:
            cleared |= 0x80 if target > origin else 0x01
            rook_landing = 1 << (origin + target) // 2
    kept = ~cleared
    return Position(
        flip(at.them & kept),
        flip(at.us & kept | landing | rook_landing),
        flip(at.pawns & kept | landing * (piece == PAWN)),
        flip(at.knights & kept | landing * (piece == KNIGHT)),
        flip(at.diagonal & kept | landing * (piece == BISHOP or piece == QUEEN)),
        flip(at.straight & kept | landing * (piece == ROOK or piece == QUEEN) | rook_landing),
        flip(at.kings & kept | landing * (piece == KING)),
        flip(castling),
        flip(en_passant),
    )


@inlined
def victim(at: Position, move: int) -> int:
    target = move >> 6 & 63
    if 1 << target == at.en_passant and at.pawns >> (move & 63) & 1:
        return PAWN
    return piece_at(at, target)


@kernel
def targets_of(at: Position, piece: int, origin: int) -> int:
    """Where a piece may go, whether or not that leaves the king in check."""
    occupied = at.us | at.them
    reached = attacks(piece, origin, occupied) & ~at.us
    if piece == PAWN:
        step = 1 << (origin + 8) & ~occupied
        leap = step << 8 & ~occupied if origin < 16 else 0
        return reached & (at.them | at.en_passant) | step | leap
    if piece == KING and at.castling & 0xFF and not in_check(at):
        if at.castling & 0x80 and not (
            occupied & 0x60 or attackers(at, origin + 1, occupied) & at.them
        ):
            reached |= 0x40
        if at.castling & 0x01 and not (
            occupied & 0x0E or attackers(at, origin - 1, occupied) & at.them
        ):
            reached |= 0x04
    return reached


@kernel
def legal_moves(at: Position, moves: NDArray[np.int64]) -> int:
    """Fills `moves` and returns how many there are."""
    total = 0
    lines_to_king = attacks(QUEEN, lowest(at.kings & at.us), at.us | at.them)
    risky = -1 if in_check(at) or at.en_passant else lines_to_king | at.kings
    pieces = at.us
    while pieces:
        origin = lowest(pieces)
        pieces &= pieces - 1
        piece = piece_at(at, origin)
        targets = targets_of(at, piece, origin)
        while targets:
            target = lowest(targets)
            targets &= targets - 1
            move = origin | target << 6
            if risky >> origin & 1 and can_take_king(play(at, move)):
                continue
            if piece == PAWN and target >= 56:
                for promotion in range(KNIGHT, KING):
                    moves[total] = move | promotion << 12
                    total += 1
            else:
                moves[total] = move
                total += 1
    return total


@kernel
def position_key(at: Position) -> int:
    """A hash under which transpositions meet."""
    key = 0
    for bits in (at.us, at.them, at.pawns, at.knights, at.diagonal, at.straight, at.castling):
        key = (key ^ bits) * 0x2545F4914F6CDD1D
        key = (key ^ flip(key)) * 0x369DEA0F31A53F85 + key
    return key
