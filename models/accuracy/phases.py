"""Where the middlegame and the endgame begin, by Lichess's rules (scalachess's Divider)."""

from dataclasses import dataclass

import chess

from games.game import Game


@dataclass(frozen=True, slots=True)
class Phases:
    """The number of plies played when each begins, if it does."""

    middle: int | None
    end: int | None

    def of(self, ply: int) -> int:
        """0 for the opening, 1 for the middlegame, 2 for the endgame."""
        if self.end is not None and ply >= self.end:
            return 2
        return int(self.middle is not None and ply >= self.middle)


def _block_score(rank: int, white: int, black: int) -> int:
    low = rank + 2 if rank > 1 else 0
    high = 10 - rank if rank < 7 else 0
    return {
        (1, 0): 9 - rank,
        (2, 0): rank if rank > 2 else 0,
        (3, 0): low,
        (4, 0): low,
        (0, 1): rank + 1,
        (0, 2): 8 - rank if rank < 6 else 0,
        (0, 3): high,
        (0, 4): high,
        (1, 1): 5 + abs(4 - rank),
        (2, 1): rank + 3,
        (3, 1): rank + 4,
        (1, 2): 11 - rank,
        (1, 3): 12 - rank,
        (2, 2): 7,
    }.get((white, black), 0)


_SCORES = [[[_block_score(y, w, b) for b in range(5)] for w in range(5)] for y in range(1, 8)]
_BLOCKS = [(0x0303 << (8 * y + x), _SCORES[y]) for y in range(7) for x in range(7)]


def divide(game: Game) -> Phases:
    board, middle = game.board(), None
    for plies in range(len(game.moves) + 1):
        pieces = (board.occupied & ~board.kings & ~board.pawns).bit_count()
        if pieces <= 6:
            return Phases(middle, plies)
        if middle is None and (pieces <= 10 or _has_developed(board)):
            middle = plies
        if plies < len(game.moves):
            board.push(chess.Move.from_uci(game.moves[plies]))
    return Phases(middle, None)


def _has_developed(board: chess.Board) -> bool:
    white, black = board.occupied_co[chess.WHITE], board.occupied_co[chess.BLACK]
    if min((white & chess.BB_RANK_1).bit_count(), (black & chess.BB_RANK_8).bit_count()) < 4:
        return True
    mixedness = sum(
        scores[(white & block).bit_count()][(black & block).bit_count()]
        for block, scores in _BLOCKS
    )
    return mixedness > 150
