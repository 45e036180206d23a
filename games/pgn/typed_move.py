"""One move that someone typed, in any form that a game's moves may take."""

import re

import chess

from games.errors import InputError
from games.pgn.movetext import Scoresheet, read_movetext
from games.pgn.notation import play

_TWO_SQUARES = re.compile(r"(?i)([a-h][1-8])\s*(?:to|[-x>→]|->)?\s*([a-h][1-8])\s*=?([qrbn]?)")
_LONGEST = 40


def typed_move(board: chess.Board, text: str) -> chess.Move:
    text = text.strip()[:_LONGEST]
    if squares := _TWO_SQUARES.fullmatch(text):
        text = f"{squares[1]}{squares[2]}".lower() + squares[3].upper()
    sheet = Scoresheet()
    read_movetext(sheet, text, 0, len(text))
    if len(sheet.moves) != 1:
        raise InputError("Type one move, such as Nf3 or g1f3.")
    word = sheet.moves[0]
    if _lacks_its_piece(board, word):
        raise InputError(f"Say what the pawn becomes, as in {word.rstrip('+#')}=Q.")
    move = play(board.copy(stack=False), [word]).peek()
    # A whole game shows its language. Alone, an illegal Rf2 must not pass for the French king's.
    piece = chess.piece_symbol(board.piece_type_at(move.from_square) or chess.PAWN)
    is_from_the_b_file = word[0] == "b" and chess.square_file(move.from_square) == 1
    is_own_square = is_from_the_b_file and (piece == "p" or squares)
    if word[0] in "KQRBNkqrbn" and word[0].lower() != piece and not is_own_square:
        raise InputError(f"{word} is illegal in that position.")
    return move


def _lacks_its_piece(board: chess.Board, word: str) -> bool:
    bare = word.rstrip("+#")
    promotions = (move for move in board.legal_moves if move.promotion)
    return any(bare in (move.uci()[:4], board.san(move).partition("=")[0]) for move in promotions)
