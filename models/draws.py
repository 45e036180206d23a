"""Positions that the rules, or the pieces left, make a draw whatever an engine counts."""

import chess

from games.game import Eval
from models.tactics.draws import drawn_by
from models.tactics.facts import Draw

DRAWN = Eval(cp=0)
# A game with such a result stops at a repetition because it was claimed.
UNDECIDED = ("1/2-1/2", "*")


def drawn_by_rule(board: chess.Board, *, claimed: bool = True) -> Draw | None:
    """Repetition and fifty moves count only when `claimed`, and need the board's move stack."""
    draw = drawn_by(board)
    if draw and (claimed or draw not in ("repetition", "fifty moves")):
        return draw
    return "dead position" if _is_locked(board) else None


def by_the_rules(verdict: Eval, board: chess.Board, *, claimed: bool) -> Eval:
    """For an eval that came with a game, from an engine that was not told the earlier moves."""
    is_drawn = drawn_by_rule(board) if claimed else _is_locked(board)
    return DRAWN if is_drawn else within_reach(verdict, board)


def within_reach(verdict: Eval, board: chess.Board) -> Eval:
    """A side that cannot force mate has no advantage, short of a mate that is already there."""
    return DRAWN if verdict.cp and not can_force_mate(board, verdict.cp > 0) else verdict


def can_force_mate(board: chess.Board, color: chess.Color) -> bool:
    own = board.occupied_co[color]
    if own & (board.pawns | board.rooks | board.queens):
        return True
    knights, bishops = own & board.knights, own & board.bishops
    if not bishops:
        # Two knights need an enemy pawn, whose moves lift the stalemate.
        return knights.bit_count() > (1 if board.pawns else 2)
    return bool(knights or (bishops & chess.BB_LIGHT_SQUARES and bishops & chess.BB_DARK_SQUARES))


def _is_locked(board: chess.Board) -> bool:
    """Only kings and pawns, no pawn can move or take, and neither king can get at one."""
    if board.occupied != board.kings | board.pawns or board.has_legal_en_passant():
        return False
    white, black = (board.pawns & board.occupied_co[color] for color in chess.COLORS)
    if chess.shift_up(white) != black:
        return False
    guarded = {
        chess.WHITE: chess.shift_up_left(white) | chess.shift_up_right(white),
        chess.BLACK: chess.shift_down_left(black) | chess.shift_down_right(black),
    }
    for color, own, theirs in ((chess.WHITE, white, black), (chess.BLACK, black, white)):
        reach, earlier = board.kings & board.occupied_co[color], 0
        while reach != earlier:
            earlier = reach
            for square in chess.scan_forward(earlier):
                reach |= chess.BB_KING_ATTACKS[square] & ~own & ~guarded[not color]
        if (reach | guarded[color]) & theirs:
            return False
    return True
