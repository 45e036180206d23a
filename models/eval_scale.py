"""Evals change scale with the engine of their day; this brings them to today's."""

import math
from datetime import date

import chess

from games.game import Eval, Game

# Median ratio to Stockfish 15.1 on the same positions, for games up to each date.
_SCALES = ((date(2020, 12, 31), 1.1), (date(2022, 12, 31), 1.5))
# An older game was surely analysed long after it was played, by an engine that we cannot date.
_FIRST_ANALYSED = date(2010, 1, 1)
# Newer engines scale an eval by the material left, and Stockfish 15.1 does not. Lichess's evals are
# this much larger, and larger still for each pawn's worth that the board holds under `_ENDGAME`.
_LICHESS_SIZE, _FOR_A_PAWN_LESS, _ENDGAME = 1.07, 0.2 / 30, 45
# Beside that, they are nearer zero in a level position, and steeper until the game is decided.
_LEVEL, _DECIDED, _STEEPEST, _FLATTEST = 12, 700, 1.25, 0.98


def as_lichess(verdict: Eval, board: chess.Board) -> Eval:
    """An eval of that position by Stockfish 15.1, at the size that Lichess's engine gives it."""
    if not verdict.cp:
        return verdict
    men = (
        (board.pawns, 1),
        (board.knights | board.bishops, 3),
        (board.rooks, 5),
        (board.queens, 9),
    )
    material = sum(squares.bit_count() * worth for squares, worth in men)
    size = _LICHESS_SIZE + _FOR_A_PAWN_LESS * max(0, _ENDGAME - material)
    sized = abs(verdict.cp) * size
    slope = _STEEPEST + (_FLATTEST - _STEEPEST) * min(1, sized / _DECIDED)
    return Eval(cp=round(math.copysign(max(0, sized - _LEVEL) * slope, verdict.cp)))


def rescaled_evals(game: Game) -> tuple[Eval | None, ...] | None:
    """The game's own evals on the scale of Stockfish 15.1, by the day it was played."""
    if game.evals is None or game.played_on is None or game.played_on < _FIRST_ANALYSED:
        return game.evals
    for last_day, scale in _SCALES:
        if game.played_on <= last_day:
            return tuple(
                Eval(cp=round(each.cp / scale)) if each and each.cp else each for each in game.evals
            )
    return game.evals
