"""Which of a game's first moves are opening theory."""

from collections.abc import Sequence

import chess

from games.game import Game
from games.openings import book_plies, is_named


def book_moves(game: Game, boards: Sequence[chess.Board]) -> frozenset[int]:
    """The plies that lead to a named position, less detours that merely transpose into one."""
    moves = [chess.Move.from_uci(each) for each in game.moves[: book_plies(game)]]
    book, unnamed, is_astray = set[int](), list[int](), False
    for ply in range(len(moves)):
        is_waste = _wastes_a_move(moves, boards, ply)
        is_known = is_named(boards[ply + 1]) and not _repeats(boards, ply + 1)
        if is_known and not (is_waste and is_astray):
            book.update([ply] if is_astray else [*unnamed, ply])
            unnamed, is_astray = [], False
        else:
            unnamed.append(ply)
            is_astray |= is_waste
    return frozenset(book)


def is_theory(book: frozenset[int], boards: Sequence[chess.Board], ply: int) -> bool:
    """For a fault: a named line itself, and not an oversight that both sides let transpose."""
    return ply in book and any(is_named(each) for each in boards[ply + 1 : ply + 3])


def _repeats(boards: Sequence[chess.Board], plies: int) -> bool:
    now = boards[plies]
    earlier = boards[plies % 2 : plies : 2]
    return any(each.occupied == now.occupied and each.epd() == now.epd() for each in earlier)


def _wastes_a_move(moves: Sequence[chess.Move], boards: Sequence[chess.Board], ply: int) -> bool:
    """A piece that nothing chased goes back, or to where its last move could have taken it."""
    move, board = moves[ply], boards[ply]
    earlier = (each for each in range(ply - 2, -1, -2) if moves[each].to_square == move.from_square)
    last = next(earlier, None)
    if last is None or board.is_capture(move) or boards[last].is_capture(moves[last]):
        return False
    attackers = board.attackers(not board.turn, move.from_square)
    if attackers or board.is_check() or boards[last + 1].is_check():
        return False
    direct = chess.Move(moves[last].from_square, move.to_square)
    return direct.from_square == direct.to_square or boards[last].is_legal(direct)
