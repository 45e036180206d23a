"""Great and brilliant moves: best by a deep search, rare among people, and needed."""

from typing import Literal

import chess

from models.review.analysed_game import AnalysedGame, MoveLines, chance_of
from models.tactics.facts import Placed
from models.tactics.material import VALUES, captured, exchange, played

RARE = 0.15
# Drops and margins are in points of winning chances out of 100.
_CANDIDATE_DROP = 3
_GREAT_MARGIN, LEAST_MARGIN = 10, 7
_STILL_ALIVE, _NOT_WORSE, _WON_ANYWAY = 30, 45, 85
_RIVALS = 3
_LEAST_OFFER = 2


def is_routine_capture(game: AnalysedGame, ply: int) -> bool:
    """Taking back, or taking what is there for free."""
    board, move = game.boards[ply], game.moves[ply]
    return board.is_capture(move) and (game.is_recapture(ply) or exchange(board, move) > 0)


def offered_piece(game: AnalysedGame, ply: int) -> Placed | None:
    """The dearest piece that a move lets be taken at a loss, whether it moved or was left.

    A trade in disguise, which gets as much back with the next move, offers nothing.
    """
    after, victim = game.boards[ply + 1], captured(game.boards[ply], game.moves[ply])
    paid = VALUES[victim] if victim else 0
    offers = []
    for taking in after.generate_legal_captures(to_mask=after.occupied & ~after.pawns):
        loss = exchange(after, taking) - paid
        if loss >= _LEAST_OFFER and not _wins_it_back(played(after, taking), taking, loss):
            offers.append((loss, taking.to_square))
    if not offers or game.moves[ply].promotion:
        return None
    square = max(offers)[1]
    return Placed(after.piece_type_at(square) or chess.PAWN, square)


def _wins_it_back(board: chess.Board, taking: chess.Move, loss: int) -> bool:
    elsewhere = board.generate_legal_captures(to_mask=~chess.BB_SQUARES[taking.to_square])
    return any(exchange(board, each) >= loss for each in elsewhere)


def may_be_praised(game: AnalysedGame, ply: int) -> bool:
    """Rare and seemingly best, in a game that is not lost."""
    if not game.choices or game.choices.played(ply) > RARE or ply in game.book:
        return False
    before, after = game.chances(ply)
    if before is None or after is None or before - after > _CANDIDATE_DROP or after < _STILL_ALIVE:
        return False
    is_usual = game.choices.usual(ply) == game.game.moves[ply]
    return not (
        is_usual or game.judgments[ply] or game.is_mate(ply) or is_routine_capture(game, ply)
    )


def rivals(game: AnalysedGame, ply: int) -> dict[str, float]:
    """What people play in place of a move, the likeliest first."""
    assert game.choices
    others = [each for each in game.choices.of(ply).items() if each[0] != game.game.moves[ply]]
    return dict(others[:_RIVALS])


def praise_for(
    game: AnalysedGame, ply: int, lines: MoveLines
) -> Literal["great", "brilliant"] | None:
    if not (lines.confirmed and lines.rivals):
        return None
    mover, weights = game.game.mover(ply), rivals(game, ply).values()
    chance = min(game.chance(ply + 1, mover) or 0, chance_of(lines.confirmed, mover))
    others = [chance_of(each, mover) for each in lines.rivals]
    typical = sum(w * each for w, each in zip(weights, others, strict=True)) / sum(weights)
    margin = chance - max(typical, others[0])
    if others[0] > _WON_ANYWAY or chance < _STILL_ALIVE:
        return None
    if margin >= LEAST_MARGIN and chance >= _NOT_WORSE and offered_piece(game, ply):
        return "brilliant"
    return "great" if margin >= _GREAT_MARGIN else None
