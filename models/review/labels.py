"""A label for each move. The three faults are Lichess's, and no other label displaces them."""

import chess

from models.accuracy.lichess import is_forced
from models.draws import drawn_by_rule
from models.review.analysed_game import AnalysedGame, mate_for, mate_in_one
from models.review.commentary import Label
from models.tactics.material import captured, exchange, played

# A drop is in points of winning chances out of 100.
_BEST_DROP, _BEST_CENTIPAWNS = 1, 15
_MISSED_MATE, _MISSED_CENTIPAWNS, _MISSED_WIN = 2, 250, 10


def plain_label(game: AnalysedGame, ply: int) -> Label | None:
    """Any label but great and brilliant. None if that would take an eval that is missing."""
    if judgment := game.judgments[ply]:
        return judgment
    if is_forced(game.boards[ply]):
        return "forced"
    if game.is_mate(ply):
        return "best"
    if ply in game.book:
        return "book"
    drop = game.drop(ply)
    if drop is None:
        return None
    if _walks_into_mate(game, ply) or _lets_it_be_drawn(game, ply, drop):
        return "miss"
    if is_engines_choice(game, ply):
        return "best"
    if _lets_go(game, ply):
        return "miss"
    if _is_slower(game, ply):
        return "good"
    is_as_good = drop <= _BEST_DROP and game.centipawns_lost(ply) <= _BEST_CENTIPAWNS
    return "best" if is_as_good else "good"


def is_engines_choice(game: AnalysedGame, ply: int) -> bool:
    """By a search deep enough to have left its line."""
    return game.engine_line(ply)[:1] == game.game.moves[ply : ply + 1]


def _best_capture(board: chess.Board) -> int:
    return max((exchange(board, each) for each in board.generate_legal_captures()), default=0)


def _walks_into_mate(game: AnalysedGame, ply: int) -> bool:
    """Into a quick mate that another move puts off, though the game was lost anyway."""
    board = game.boards[ply]
    faced, faces = (mate_for(each, not board.turn) for each in game.evals[ply : ply + 2])
    if faces and mate_in_one(game.boards[ply + 1]):
        return any(not mate_in_one(played(board, move)) for move in board.legal_moves)
    is_sudden = faces and faces <= _MISSED_MATE and not faced
    return bool(is_sudden and game.better_line(ply))


def _lets_it_be_drawn(game: AnalysedGame, ply: int, drop: float) -> bool:
    """By a rule that the game's own evals did not see."""
    is_last = ply == len(game.moves) - 1
    return is_last and drop >= _MISSED_WIN and drawn_by_rule(game.last_board) is not None


def _is_slower(game: AnalysedGame, ply: int) -> bool:
    """Gets no nearer to the mover's mate, or hastens the opponent's."""
    mover, evals = game.game.mover(ply), game.evals[ply : ply + 2]
    had, has = (mate_for(each, mover) for each in evals)
    faced, faces = (mate_for(each, not mover) for each in evals)
    return bool((had and has and has >= had) or (faced and faces and faces < faced))


def _lets_go(game: AnalysedGame, ply: int) -> bool:
    """A quick mate or a piece, in a game so lopsided that Lichess counts no fault."""
    mover = game.game.mover(ply)
    had, has = (mate_for(each, mover) for each in game.evals[ply : ply + 2])
    if had and had <= _MISSED_MATE:
        return not has or has >= had
    if game.centipawns_lost(ply) < _MISSED_CENTIPAWNS or has:
        return False
    board, move = game.boards[ply], game.moves[ply]
    passed_up = _best_capture(board) - max(0, exchange(board, move))
    given = _best_capture(game.boards[ply + 1]) - (3 if captured(board, move) else 0)
    return max(passed_up, given) >= 3
