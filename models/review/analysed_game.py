"""A game laid out for review: its positions, its evals, and the best play known from each."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import chess

from games.game import Eval, Game
from models.accuracy.lichess import judged_moves, ruled_evals, win_percent
from models.review.theory import book_moves

if TYPE_CHECKING:
    # Front ends review stored games without the move model, which is slow to load.
    from models.review.choices import Choices

Line = tuple[str, ...]
# A move played in the game stands in for the engine's if it lost no more than both of these.
_SOUND_DROP, _SOUND_CENTIPAWNS = 3, 80
_LONGEST_LINE = 12
_MATE = 10_000
_LOST = 25


@dataclass(frozen=True, slots=True)
class MoveLines:
    """What is known of best play around one move.

    `better` is play in its place, and `reply` play after it. `two_best` are the evals of the best
    move there and of the next best. For a move that may be praised, `confirmed` is its eval by a
    deep search, and `rivals` are the evals after what people play instead, the likeliest first.
    """

    better: Line = ()
    reply: Line = ()
    two_best: tuple[Eval, Eval] | None = None
    confirmed: Eval | None = None
    rivals: tuple[Eval, ...] = ()


def chance_of(verdict: Eval, color: chess.Color) -> float:
    return win_percent(verdict.centipawns(_MATE) * (1 if color else -1))


def mate_for(verdict: Eval | None, color: chess.Color) -> int | None:
    """In how many moves that side mates."""
    moves = verdict.mate * (1 if color else -1) if verdict and verdict.mate else 0
    return moves if moves > 0 else None


def mate_in_one(board: chess.Board) -> chess.Move | None:
    """This much can be seen without an engine."""
    board = board.copy(stack=False)
    for move in list(board.legal_moves):
        board.push(move)
        if board.is_checkmate():
            return move
        board.pop()
    return None


class AnalysedGame:
    """Positions go by the number of plies played, so position `ply` is before move `ply`."""

    def __init__(self, game: Game, choices: "Choices | None" = None) -> None:
        self.game, self.choices = game, choices
        self.moves = [chess.Move.from_uci(each) for each in game.moves]
        self.last_board = game.board()
        self.boards = [self.last_board.copy(stack=False)]
        for move in self.moves:
            self.last_board.push(move)
            self.boards.append(self.last_board.copy(stack=False))
        self.judgments = judged_moves(game)
        self.evals = ruled_evals(game) if game.evals else []
        self.evals += [None] * (len(self.boards) - len(self.evals))
        self.ends_in_mate = self.last_board.is_checkmate()
        self.book = book_moves(game, self.boards)

    def chance(self, plies: int, color: chess.Color) -> float | None:
        """That side's winning chances, out of 100."""
        if self.ends_in_mate and plies == len(self.moves):
            return 0 if self.last_board.turn == color else 100
        verdict = self.evals[plies]
        return chance_of(verdict, color) if verdict else None

    def chances(self, ply: int) -> tuple[float | None, float | None]:
        """The mover's, before and after a move."""
        mover = self.game.mover(ply)
        return self.chance(ply, mover), self.chance(ply + 1, mover)

    def drop(self, ply: int) -> float | None:
        """The winning chances that a move lost."""
        before, after = self.chances(ply)
        return None if before is None or after is None else before - after

    def centipawns_lost(self, ply: int) -> int:
        before, after = self.evals[ply : ply + 2]
        if not (before and after):
            return 0
        sign = 1 if self.game.mover(ply) else -1
        return sign * (before.centipawns(_MATE) - after.centipawns(_MATE))

    def is_mate(self, ply: int) -> bool:
        return self.ends_in_mate and ply == len(self.moves) - 1

    def is_last_stand(self, ply: int) -> bool:
        """Whether it is the game's last move, and leaves its side lost but not yet mated."""
        is_last = ply == len(self.moves) - 1 and not self.last_board.is_game_over()
        chance = self.chances(ply)[1]
        return is_last and chance is not None and chance <= _LOST

    def is_recapture(self, ply: int) -> bool:
        """Whether the move takes back on the square of the last capture."""
        if ply == 0 or self.moves[ply - 1].to_square != self.moves[ply].to_square:
            return False
        return self.boards[ply - 1].is_capture(self.moves[ply - 1])

    def engine_line(self, plies: int) -> Line:
        """From that position, where the game's analysis has one."""
        lines = self.game.lines
        return (lines[plies] or ()) if lines and plies < len(lines) else ()

    def better_line(self, ply: int) -> Line:
        """What the game's analysis would have played instead. Empty if it names nothing."""
        line = self.engine_line(ply)
        if not line and self.judgments[ply] and self.game.best_moves:
            line = tuple(filter(None, [self.game.best_moves[ply]]))
        if mate_for(self.evals[ply], self.game.mover(ply)) == 1:
            line = self._mating(ply) or line
        return () if line[:1] == self.game.moves[ply : ply + 1] else line

    def known_lines(self, ply: int) -> MoveLines:
        """All that can be said without an engine."""
        return MoveLines(self.better_line(ply), self._reply(ply))

    def _reply(self, ply: int) -> Line:
        """The analysis's line, or the game's own while its moves were sound."""
        if mate_for(self.evals[ply + 1], not self.game.mover(ply)) and self._mating(ply + 1):
            return self._mating(ply + 1)
        if line := self.engine_line(ply + 1):
            return line
        if self.engine_line(ply)[:1] == self.game.moves[ply : ply + 1]:
            return self.engine_line(ply)[1:]
        end, limit = ply + 1, min(len(self.moves), ply + 1 + _LONGEST_LINE)
        while end < limit and self._is_sound(end):
            end += 1
        return (*self.game.moves[ply + 1 : end], *(self.better_line(end) if end < limit else ()))

    def _mating(self, plies: int) -> Line:
        move = mate_in_one(self.boards[plies])
        return (move.uci(),) if move else ()

    def _is_sound(self, ply: int) -> bool:
        drop = self.drop(ply)
        if drop is None or self.judgments[ply]:
            return self.is_mate(ply)
        return drop <= _SOUND_DROP and self.centipawns_lost(ply) <= _SOUND_CENTIPAWNS
