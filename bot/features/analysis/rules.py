"""The verdict on one move, played or only tried, and the lines that bear it out."""

from dataclasses import dataclass, replace

import chess

from games.game import Game
from models.report import Report
from models.review.commentary import MoveNote
from models.tactics.facts import Explanation


@dataclass(frozen=True)
class Verdict:
    """On `move`, in the position before the game's move at `ply`."""

    game: Game
    ply: int
    move: chess.Move
    note: MoveNote

    @classmethod
    def of_the_games_move(cls, report: Report, ply: int) -> "Verdict":
        assert report.commentary
        move = chess.Move.from_uci(report.game.moves[ply])
        return cls(report.game, ply, move, report.commentary.moves[ply])

    @property
    def was_played(self) -> bool:
        return self.move.uci() == self.game.moves[self.ply]

    def line(self, *, is_better: bool) -> tuple[str, ...]:
        """The better line, or else the move with what punishes it or what it achieves."""
        if is_better:
            return self.note.better_line
        if self.note.gain and self.note.gain.line:
            return self.note.gain.line
        return (self.move.uci(), *self.note.refutation)


def without_better(note: MoveNote) -> MoveNote:
    """Keeps what the move allows. What it misses is the better move."""
    fault = note.fault if note.fault and not note.fault.is_missed else None
    allowed = fault and replace(fault, better=Explanation())
    return MoveNote(note.label, note.before, note.after, fault=allowed, clock=note.clock)


def without_answer(report: Report, ply: int) -> Report:
    assert report.commentary
    notes = list(report.commentary.moves)
    notes[ply] = without_better(notes[ply])
    return replace(report, commentary=replace(report.commentary, moves=tuple(notes)))
