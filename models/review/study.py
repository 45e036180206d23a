"""A game laid out for review: its positions, its evals, and the best play known from each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import chess

from games.game import Eval, Game
from games.openings import book_plies
from models.accuracy.lichess import Accuracy, scored_evals, win_percent
from models.review.material import captured

if TYPE_CHECKING:
    # Front ends review stored games without the move model, which is slow to load.
    from models.review.choices import Choices

Effort = Literal["glance", "look", "deep", "deepest"]
Line = tuple[chess.Move, ...]
# A move played in the game stands in for the engine's if it lost no more than both of these.
_SOUND_DROP, _SOUND_CENTIPAWNS = 3, 80
_LONGEST_LINE, _TELLING_LINE = 12, 4
_MATE = 10_000
_NOISE = 2
# A look that finds this much more for the mover than the game's own eval has missed a danger.
_TOO_GOOD = 20


@dataclass(frozen=True, slots=True)
class Advice:
    eval: Eval
    line: tuple[str, ...]


# Asks an engine about the position after these moves. None if it cannot say.
Adviser = Callable[[tuple[str, ...], Effort], Advice | None]


@dataclass(frozen=True, slots=True)
class Inquiry:
    """Who is asked for a missing line, and how hard it looks each time until it finds one.

    From the effort `trusted` on, another move is named as better whatever eval comes with it.
    """

    adviser: Adviser
    for_better: tuple[Effort, ...]
    for_reply: tuple[Effort, ...]
    trusted: Effort


def chance_of(verdict: Eval, color: chess.Color) -> float:
    return win_percent(verdict.centipawns(_MATE) * (1 if color else -1))


def mate_for(verdict: Eval | None, color: chess.Color) -> int | None:
    """In how many moves that side mates."""
    moves = verdict.mate * (1 if color else -1) if verdict and verdict.mate else 0
    return moves if moves > 0 else None


class Study:
    """Positions go by the number of plies played, so position `ply` is before move `ply`."""

    def __init__(self, game: Game, accuracy: Accuracy | None, choices: "Choices | None") -> None:
        self.game, self.choices = game, choices
        self.moves = [chess.Move.from_uci(each) for each in game.moves]
        self.boards = [game.board()]
        for move in self.moves:
            self.boards.append(self.boards[-1].copy(stack=False))
            self.boards[-1].push(move)
        self.judgments = accuracy.judgments if accuracy else (None,) * len(self.moves)
        self.evals = scored_evals(game) if accuracy else []
        self.evals += [None] * (len(self.boards) - len(self.evals))
        self.ends_in_mate = self.boards[-1].is_checkmate()
        self.book = book_plies(game)
        self._lines = {plies: _parsed(line) for plies, line in enumerate(game.lines or ()) if line}

    def chance(self, plies: int, color: chess.Color) -> float | None:
        """That side's winning chances, out of 100."""
        if self.ends_in_mate and plies == len(self.moves):
            return 0 if self.boards[-1].turn == color else 100
        verdict = self.evals[plies]
        return chance_of(verdict, color) if verdict else None

    def drop(self, ply: int) -> float | None:
        """The winning chances that a move lost."""
        before, after = (self.chance(each, self.game.mover(ply)) for each in (ply, ply + 1))
        return None if before is None or after is None else before - after

    def centipawns_lost(self, ply: int) -> int:
        before, after = self.evals[ply : ply + 2]
        if not (before and after):
            return 0
        return (before.centipawns(_MATE) - after.centipawns(_MATE)) * (
            1 if self.game.mover(ply) else -1
        )

    def is_mate(self, ply: int) -> bool:
        return self.ends_in_mate and ply == len(self.moves) - 1

    def is_recapture(self, ply: int, move: chess.Move) -> bool:
        """Whether `move`, played at that ply, takes back on the square of the last capture."""
        if ply == 0 or self.moves[ply - 1].to_square != move.to_square:
            return False
        return bool(captured(self.boards[ply - 1], self.moves[ply - 1]))

    def exchange_start(self, ply: int) -> int:
        """Where the run of captures on one square began that the move before this ply is in."""
        start = ply - 1
        while self.is_recapture(start, self.moves[start]):
            start -= 1
        return start

    def engine_move(self, ply: int) -> chess.Move | None:
        line = self._lines.get(ply)
        return line[0] if line else None

    def known_line(self, ply: int) -> Line:
        """The engine's line, if it starts with the move played."""
        return self._lines[ply] if self.engine_move(ply) == self.moves[ply] else ()

    def learn(self, plies: int, advice: Advice) -> None:
        self._lines[plies] = _parsed(advice.line)

    def better_line(self, ply: int, inquiry: Inquiry | None = None) -> Line:
        """What should have been played instead. Empty if that is not known."""
        played = self.moves[ply]
        named = self.game.best_moves[ply] if self.game.best_moves else None
        named = None if named == self.game.moves[ply] else named
        if ply in self._lines:
            return () if self._lines[ply][0] == played else self._lines[ply]
        if inquiry and named:
            advice = inquiry.adviser((*self.game.moves[:ply], named), inquiry.for_better[0])
            if advice and self._sides_with(advice, ply, ply):
                self._lines[ply] = _parsed((named, *advice.line))
        elif inquiry:
            self._ask(inquiry, ply, ply)
        return self._lines.get(ply) or _parsed((named,) if named else ())

    def reply(self, ply: int, inquiry: Inquiry | None = None) -> Line:
        """Best play after a move: the engine's, or the game's own while its moves were sound."""
        if ply + 1 in self._lines:
            return self._lines[ply + 1]
        end, limit = ply + 1, min(len(self.moves), ply + 1 + _LONGEST_LINE)
        while end < limit and self._is_sound(end):
            end += 1
        line = (*self.moves[ply + 1 : end], *(self.better_line(end) if end < limit else ()))
        is_over = self.ends_in_mate and end == len(self.moves)
        if inquiry and len(line) < _TELLING_LINE and not is_over:
            self._ask(inquiry, ply + 1, ply)
        return self._lines.get(ply + 1, line)

    def _is_sound(self, ply: int) -> bool:
        drop = self.drop(ply)
        if drop is None or self.judgments[ply]:
            return self.is_mate(ply)
        return drop <= _SOUND_DROP and self.centipawns_lost(ply) <= _SOUND_CENTIPAWNS

    def _ask(self, inquiry: Inquiry, plies: int, ply: int) -> None:
        """Looks harder until the engine sees what the game's evals say of the move at `ply`."""
        is_sure = False
        for effort in inquiry.for_better if plies == ply else inquiry.for_reply:
            advice = inquiry.adviser(self.game.moves[:plies], effort)
            if advice and plies == ply and self._is_too_good(advice, ply):
                advice = inquiry.adviser(self.game.moves[:ply], "deepest")
                if advice and advice.line and advice.line[0] != self.game.moves[ply]:
                    self.learn(ply, advice)
                return
            if advice is None or not advice.line:
                return
            repeats = plies == ply and advice.line[0] == self.game.moves[ply]
            is_sure |= plies == ply and effort == inquiry.trusted
            if not repeats and (is_sure or self._sides_with(advice, plies, ply)):
                self.learn(plies, advice)
                return

    def _is_too_good(self, advice: Advice, ply: int) -> bool:
        mover = self.game.mover(ply)
        best = self.chance(ply, mover)
        return best is not None and chance_of(advice.eval, mover) - best > _TOO_GOOD

    def _sides_with(self, advice: Advice, plies: int, ply: int) -> bool:
        """Whether it is nearer the eval at `plies` than the one on the move's other side."""
        own, other = self.evals[plies], self.evals[2 * ply + 1 - plies]
        if own is None or other is None:
            return False
        if own.mate:
            return mate_for(advice.eval, own.mate > 0) is not None
        seen, wanted, unwanted = (
            chance_of(each, chess.WHITE) for each in (advice.eval, own, other)
        )
        return abs(seen - wanted) <= max(abs(seen - unwanted), _NOISE)


def _parsed(line: tuple[str, ...]) -> Line:
    return tuple(map(chess.Move.from_uci, line[:_LONGEST_LINE]))
