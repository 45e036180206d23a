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
    move = play(board.copy(stack=False), [word]).peek()
    # A whole game shows its language. Alone, an illegal Rf2 must not pass for the French king's.
    piece = chess.piece_symbol(board.piece_type_at(move.from_square) or chess.PAWN)
    if word[0] in "KQRNkqrn" and word[0].lower() != piece:
        raise InputError(f"{word} is illegal in that position.")
    return move
