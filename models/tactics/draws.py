"""The draws that a position is, or that a line forces."""

from collections.abc import Sequence

import chess

from models.tactics.facts import Draw

_FOLLOWED = 12
_FIFTY_MOVES = 100


def drawn_by(board: chess.Board) -> Draw | None:
    """The board needs its move stack, for repetitions."""
    if board.is_stalemate():
        return "stalemate"
    if board.is_insufficient_material():
        return "dead position"
    if board.halfmove_clock >= _FIFTY_MOVES and not board.is_checkmate():
        return "fifty moves"
    return "repetition" if board.is_repetition(3) else None


def forced_draw(board: chess.Board, line: Sequence[chess.Move]) -> tuple[Draw, int] | None:
    """For a line whose eval is level: the draw, and the number of plies that show it."""
    if board.is_insufficient_material():
        return None
    board, checks = board.copy(), 0
    for ply, move in enumerate(line[:_FOLLOWED]):
        board.push(move)
        if ply % 2 == 0:
            checks = checks + 1 if board.is_check() else 0
        if draw := drawn_by(board):
            return draw, ply + 1
        if checks >= 2 and board.is_repetition(2):
            return "perpetual check", ply + 1
    return None
