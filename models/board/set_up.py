"""Takes a position from python-chess to the compiled board."""

import chess
import numpy as np

from models.board.position import Position

_HOME_RANKS = chess.BB_BACKRANKS | chess.BB_RANK_2 | chess.BB_RANK_7
_USUAL_PIECES = {chess.KNIGHT: 2, chess.BISHOP: 2, chess.ROOK: 2, chess.QUEEN: 1}


def could_arise(board: chess.Board) -> bool:
    """The compiled board has room only for what standard chess can bring about."""

    def pawns_used(color: chess.Color) -> int:
        extra = (len(board.pieces(kind, color)) - usual for kind, usual in _USUAL_PIECES.items())
        return len(board.pieces(chess.PAWN, color)) + sum(max(each, 0) for each in extra)

    return not board.chess960 and board.is_valid() and max(map(pawns_used, chess.COLORS)) <= 8


def position_of(board: chess.Board) -> Position:
    own = board if board.turn == chess.WHITE else board.mirror()
    bitboards = [
        *(own.occupied_co[chess.WHITE], own.occupied_co[chess.BLACK], own.pawns, own.knights),
        *(own.bishops | own.queens, own.rooks | own.queens, own.kings),
        own.clean_castling_rights(),
        0 if own.ep_square is None else 1 << own.ep_square,
    ]
    return Position(*np.array(bitboards, np.uint64).view(np.int64).tolist())


def plies_before(board: chess.Board) -> int:
    """Board editors call any position move 1, so there it goes by how many men have left home."""
    if board.fullmove_number > 1:
        return min(board.ply(), 200)
    return 2 * (32 - chess.popcount(board.occupied & _HOME_RANKS))
