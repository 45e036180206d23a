"""A report's review in words, the same on the card, in Discord, the terminal, the show and PGN."""

import chess

from models.report import Report
from models.review.commentary import Commentary
from workers.wording.moves import note_text
from workers.wording.story import tell


def move_text(report: Report, ply: int) -> str:
    assert report.commentary
    move = chess.Move.from_uci(report.game.moves[ply])
    return note_text(report.game.board(ply), move, report.commentary.moves[ply])


def story_text(report: Report) -> str:
    assert report.commentary
    return tell(report.game, report.commentary)


def heading(commentary: Commentary, ply: int) -> str:
    label = commentary.moves[ply].label or "move"
    return "Turning point" if ply == commentary.turning_point else label.title()
