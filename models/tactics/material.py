"""What pieces are worth, and who wins an exchange on one square."""

from collections.abc import Iterable

import chess

VALUES = {
    chess.PAWN: 1,
    chess.KNIGHT: 3,
    chess.BISHOP: 3,
    chess.ROOK: 5,
    chess.QUEEN: 9,
    chess.KING: 100,
}


def worth(pieces: Iterable[chess.PieceType]) -> int:
    return sum(VALUES[each] for each in pieces)


def value_at(board: chess.Board, square: chess.Square) -> int:
    piece = board.piece_type_at(square)
    return VALUES[piece] if piece else 0


def officers(board: chess.Board, side: chess.Color) -> int:
    """The worth of a side's pieces, without its pawns and king."""
    squares = chess.SquareSet(board.occupied_co[side] & ~board.pawns & ~board.kings)
    return sum(value_at(board, each) for each in squares)


def lead(board: chess.Board, side: chess.Color) -> int:
    """How many pawns' worth a side is ahead."""
    ours, theirs = (
        officers(board, each) + len(board.pieces(chess.PAWN, each)) for each in (side, not side)
    )
    return ours - theirs


def captured(board: chess.Board, move: chess.Move) -> chess.PieceType | None:
    if board.is_en_passant(move):
        return chess.PAWN
    return board.piece_type_at(move.to_square) if board.is_capture(move) else None


def played(board: chess.Board, move: chess.Move) -> chess.Board:
    """A new board with the move made."""
    after = board.copy(stack=False)
    after.push(move)
    return after


def exchange(board: chess.Board, move: chess.Move) -> int:
    """What the move nets, in pawns, if both sides go on taking on its square while that pays."""
    victim = captured(board, move)
    gain = (VALUES[victim] if victim else 0) + (VALUES[move.promotion] - 1 if move.promotion else 0)
    return gain - at_stake(played(board, move), move.to_square)


def at_stake(board: chess.Board, square: chess.Square) -> int:
    """What the side to move can net by taking on a square."""
    takers = board.generate_legal_captures(to_mask=chess.BB_SQUARES[square])
    cheapest = min(takers, key=lambda each: value_at(board, each.from_square), default=None)
    return max(0, exchange(board, cheapest)) if cheapest else 0


def best_capture(board: chess.Board) -> chess.Move | None:
    """The capture that nets most, if any nets something."""
    nets = {move: exchange(board, move) for move in board.generate_legal_captures()}
    return max((move for move in nets if nets[move] > 0), key=nets.__getitem__, default=None)


def is_sacrifice(board: chess.Board, move: chess.Move) -> bool:
    """The moved piece can be taken for two pawns less than it is worth, or worse."""
    is_piece = board.piece_type_at(move.from_square) not in (chess.PAWN, chess.KING)
    return is_piece and exchange(board, move) <= -2
