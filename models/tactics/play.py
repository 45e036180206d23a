"""A line of moves laid out on the board, for the detectors to look along."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import chess

from models.tactics.facts import Placed
from models.tactics.material import captured, played

# No exchange on one square has more captures than this in practice.
_LONGEST_EXCHANGE = 8
# A move, and the position before it.
Step = tuple[chess.Board, chess.Move]


@dataclass(frozen=True, slots=True)
class Play:
    """`boards[ply]` is the position before `moves[ply]`. Even plies are `side`'s.

    `pending` are the captures on one square that led to the first position.
    """

    boards: tuple[chess.Board, ...]
    moves: tuple[chess.Move, ...]
    pending: tuple[Step, ...] = ()

    @classmethod
    def of(cls, board: chess.Board, line: Sequence[chess.Move]) -> "Play":
        """As much of the line as is legal."""
        play = cls((board.copy(stack=False),), (), _pending(board))
        for move in line:
            if not play.end.is_legal(move):
                break
            play = play.then(move)
        return play

    @property
    def side(self) -> chess.Color:
        return self.boards[0].turn

    @property
    def end(self) -> chess.Board:
        return self.boards[-1]

    @property
    def own_plies(self) -> range:
        return range(0, len(self.moves), 2)

    @property
    def line(self) -> tuple[str, ...]:
        return tuple(each.uci() for each in self.moves)

    def then(self, move: chess.Move) -> "Play":
        return Play((*self.boards, played(self.end, move)), (*self.moves, move), self.pending)

    def cut(self, plies: int) -> "Play":
        return replace(self, boards=self.boards[: plies + 1], moves=self.moves[:plies])

    def mover(self, ply: int) -> Placed:
        """The piece that moves, where it lands."""
        board, move = self.boards[ply + 1], self.moves[ply]
        if self.boards[ply].is_castling(move):
            return king_of(board, not board.turn)
        return placed(board, move.to_square)

    def victim(self, ply: int) -> Placed | None:
        """What is taken at that ply, if the line goes so far."""
        piece = captured(self.boards[ply], self.moves[ply]) if ply < len(self.moves) else None
        return Placed(piece, self.moves[ply].to_square) if piece else None

    def checks(self, ply: int) -> bool:
        return self.boards[ply + 1].is_check()

    def takes_back(self, ply: int) -> bool:
        """Whether that ply takes the piece that has just moved."""
        return bool(self.victim(ply)) and self.moves[ply].to_square == self.moves[ply - 1].to_square

    def falls(self, square: chess.Square, start: int) -> int | None:
        """The ply that takes the piece that is on `square` at ply `start`, wherever it goes."""
        for ply in range(start, len(self.moves)):
            if self.moves[ply].from_square == square:
                square = self.moves[ply].to_square
            elif self.moves[ply].to_square == square and self.victim(ply):
                return ply
        return None


def placed(board: chess.Board, square: chess.Square) -> Placed:
    piece = board.piece_type_at(square)
    assert piece
    return Placed(piece, square)


def king_of(board: chess.Board, side: chess.Color) -> Placed:
    return placed(board, chess.msb(board.kings & board.occupied_co[side]))


def _pending(board: chess.Board) -> tuple[Step, ...]:
    earlier = board.copy(stack=_LONGEST_EXCHANGE)
    captures: list[Step] = []
    while earlier.move_stack:
        move = earlier.pop()
        if not earlier.is_capture(move) or (
            captures and captures[0][1].to_square != move.to_square
        ):
            break
        captures.insert(0, (earlier.copy(stack=False), move))
    return tuple(captures)
