"""A game's review as annotated PGN."""

from dataclasses import replace
from importlib.metadata import version

import chess

from bot.features.analysis.messages import card_wording
from games.pgn import lines_of
from games.pgn.annotating import Remark, annotated
from games.pgn.movetext import Scoresheet
from games.pgn.splitting import scoresheets
from games.pgn.writing import write_pgn
from models.report import Report
from models.review.commentary import MARKS, PRAISE, SLIPS
from models.review.side_lines import side_lines
from workers.wording.review import move_text, story_text


def annotated_pgn(report: Report, sheet: Scoresheet | None = None) -> str:
    """`sheet` is the game as it came, whose tags, comments, side lines and marks are kept."""
    game, commentary = report.game, report.commentary
    assert commentary
    bare = replace(game, evals=None)
    sheet = sheet or next(scoresheets(lines_of(write_pgn(bare, with_occasion=True))))
    opening = [story_text(report)]
    if all(map(report.played, chess.COLORS)):
        white, black = (card_wording.played_like(report, color) for color in chess.COLORS)
        opening.append(f"White {white} and Black {black} ({report.scale_label}).")
    told = {moment.ply for moment in commentary.moments}
    remarks = {
        ply: _remark(report, ply)
        for ply, note in enumerate(commentary.moves)
        if ply in told or note.label in (*SLIPS, *PRAISE)
    }
    # A later release, another scale or a working engine has more to say about the same game.
    has_lines = any(note.refutation or note.gain for note in commentary.moves)
    depth = "full" if report.complete and has_lines else "brief"
    made_by = f"{version('guesselo')}, {report.scale}, {depth}"
    return annotated(sheet, game, " ".join(filter(None, opening)), remarks, made_by)


def _remark(report: Report, ply: int) -> Remark:
    assert report.commentary
    note, moves = report.commentary.moves[ply], report.game.moves
    names = {"why": "why it fails" if note.label in SLIPS else "the point", "better": "better"}
    lines = {
        names[kind]: line
        for kind, line in side_lines(note, moves[ply]).items()
        if line != moves[ply : ply + len(line)]  # The game itself shows that one.
    }
    named = f"{note.label.title()}. " if note.label else ""
    return Remark(named + move_text(report, ply), MARKS.get(note.label, ""), lines)
