"""Whole games on the compiled board. Their moves are packed as seen from White's side."""

import re
from collections.abc import Sequence
from functools import lru_cache

import chess
import numpy as np
from numpy.typing import NDArray

from models.blind import MIRROR_MOVE
from models.board.bits import flip
from models.board.compiling import compiled, inlined
from models.board.position import (
    KING,
    MAX_MOVES,
    in_check,
    legal_moves,
    piece_at,
    play,
    position_key,
    start,
    victim,
)

Ints = NDArray[np.int64]
_SAN = re.compile(r"([NBRQK]?)([a-h]?)([1-8]?)x?([a-h][1-8])(?:=([NBRQ]))?")
_ANY, _CASTLES = 8, 7


@inlined
def own_view(move: int, ply: int) -> int:
    return move ^ MIRROR_MOVE if ply & 1 else move


@compiled
def move_facts(moves: Ints) -> Ints:
    """For each ply: the piece, its victim, whether it checks, and the position's key after it."""
    facts = np.empty((len(moves), 4), np.int64)
    at = start()
    for ply in range(len(moves)):
        move = own_view(moves[ply], ply)
        facts[ply, 0], facts[ply, 1] = piece_at(at, move & 63), victim(at, move)
        at = play(at, move)
        facts[ply, 2], facts[ply, 3] = in_check(at), position_key(at) + ply
    return facts


@compiled
def piece_boards(moves: Ints) -> Ints:
    """Twelve bitboards after each ply: White's pawns to king, then Black's."""
    boards = np.empty((len(moves), 12), np.int64)
    at = start()
    for ply in range(len(moves)):
        at = play(at, own_view(moves[ply], ply))
        queens = at.diagonal & at.straight
        kinds = (at.pawns, at.knights, at.diagonal ^ queens, at.straight ^ queens, queens, at.kings)
        for index, kind in enumerate(kinds):
            boards[ply, index] = kind & at.us if ply & 1 else flip(kind & at.them)
            boards[ply, index + 6] = kind & at.them if ply & 1 else flip(kind & at.us)
    return boards


def pack_san(written: Sequence[str]) -> Ints | None:
    """Packs strict English SAN many times faster than python-chess; None for anything else."""
    patterns = [_pattern(san) for san in written]
    if None in patterns:
        return None
    moves = _resolve(np.array(patterns, np.int64))
    return moves if len(moves) == len(written) else None


@lru_cache(maxsize=32768)
def _pattern(san: str) -> int | None:
    if san in ("O-O", "O-O-O"):
        return _CASTLES | (6 if san == "O-O" else 2) << 12
    parts = _SAN.fullmatch(san)
    if not parts:
        return None
    piece, file, rank, target, promotion = parts.groups("")
    file = file or ("" if piece else target[0])
    return (
        " PNBRQK".index(piece or "P")
        | ("abcdefgh".index(file) if file else _ANY) << 4
        | (int(rank) - 1 if rank else _ANY) << 8
        | chess.parse_square(target) << 12
        | " PNBRQ".index(promotion or " ") << 18
    )


@compiled
def _resolve(patterns: Ints) -> Ints:
    packed = np.empty(len(patterns), np.int64)
    options = np.empty(MAX_MOVES, np.int64)
    at = start()
    for ply, pattern in enumerate(patterns):
        wanted, file, rank = pattern & 15, pattern >> 4 & 15, pattern >> 8 & 15
        matches = 0
        for option in options[: legal_moves(at, options)]:
            move = own_view(option, ply)
            piece = piece_at(at, option & 63)
            if piece == KING and abs((move >> 6 & 7) - (move & 7)) == 2:
                fits = wanted == _CASTLES and move >> 6 & 7 == pattern >> 12
            else:
                fits = piece == wanted and move >> 6 == pattern >> 12
                fits &= (file == _ANY or file == move & 7) and (
                    rank == _ANY or rank == move >> 3 & 7
                )
            if fits:
                packed[ply] = move
                matches += 1
        if matches != 1:
            return packed[:ply]
        at = play(at, own_view(packed[ply], ply))
    return packed
