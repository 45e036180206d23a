"""Bitboards as signed 64-bit integers, and the squares that each piece attacks."""

from collections.abc import Callable
from typing import Any, cast

import chess
import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from models.board.compiling import inlined


def _instruction(emit: Callable[[Any, Any, Any], Any]) -> Callable[[int], int]:
    """One processor instruction, for compiled code."""

    def typer(_context: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return emit(builder, arguments[0], context.get_constant(numba.boolean, False))

        return numba.int64(numba.int64), generate

    return cast("Callable[[int], int]", intrinsic(typer))


count = _instruction(lambda builder, bits, _: builder.ctpop(bits))
lowest = _instruction(lambda builder, bits, false: builder.cttz(bits, false))
flip = _instruction(lambda builder, bits, _: builder.bswap(bits))


def _table(bitboards: list[int]) -> NDArray[np.int64]:
    return np.array(bitboards, dtype=np.uint64).view(np.int64)


def _line(square: int, step_file: int, step_rank: int) -> int:
    steps = ((square % 8 + n * step_file, square // 8 + n * step_rank) for n in range(-7, 8) if n)
    return sum(1 << (rank * 8 + file) for file, rank in steps if 0 <= file < 8 and 0 <= rank < 8)


def _rank_attacks(file: int, occupied: int) -> int:
    reached = 0
    for way in (range(file + 1, 8), range(file - 1, -1, -1)):
        for other in way:
            reached |= 1 << other
            if occupied >> other & 1:
                break
    return reached


KNIGHT_ATTACKS = _table(list(chess.BB_KNIGHT_ATTACKS))
KING_ATTACKS = _table(list(chess.BB_KING_ATTACKS))
OUR_PAWN_ATTACKS = _table(list(chess.BB_PAWN_ATTACKS[chess.WHITE]))
THEIR_PAWN_ATTACKS = _table(list(chess.BB_PAWN_ATTACKS[chess.BLACK]))
FILES = _table(list(chess.BB_FILES))
_FILE_LINES = _table([_line(square, 0, 1) for square in range(64)])
_DIAGONALS = _table([_line(square, 1, 1) for square in range(64)])
_ANTIDIAGONALS = _table([_line(square, 1, -1) for square in range(64)])
_RANK_ATTACKS = _table([_rank_attacks(file, row) for file in range(8) for row in range(256)])


@inlined
def _slide(square: int, occupied: int, line: int) -> int:
    # "Hyperbola quintessence": a subtraction borrows up to the first blocker.
    blockers = occupied & line
    upward = blockers - (1 << square)
    downward = flip(blockers) - (1 << (square ^ 56))
    return (upward ^ flip(downward)) & line


@inlined
def bishop_attacks(square: int, occupied: int) -> int:
    rising = _slide(square, occupied, _DIAGONALS[square])
    return rising | _slide(square, occupied, _ANTIDIAGONALS[square])


@inlined
def rook_attacks(square: int, occupied: int) -> int:
    shift = square & 56
    along: int = _RANK_ATTACKS[(square & 7) * 256 + (occupied >> shift & 255)] << shift
    return along | _slide(square, occupied, _FILE_LINES[square])


@inlined
def distance(one: int, other: int) -> int:
    return max(abs((one & 7) - (other & 7)), abs((one >> 3) - (other >> 3)))
