"""A game's review as annotated PGN."""

import io

import chess
import chess.pgn

from bot.features.analysis.messages import card_wording
from games.pgn.writing import write_pgn
from models.report import Report
from models.review.commentary import PRAISE, SLIPS, Label
from workers.wording.review import move_text

_NAGS: dict[Label | None, int] = {
    "great": chess.pgn.NAG_GOOD_MOVE,
    "brilliant": chess.pgn.NAG_BRILLIANT_MOVE,
    "inaccuracy": chess.pgn.NAG_DUBIOUS_MOVE,
    "mistake": chess.pgn.NAG_MISTAKE,
    "blunder": chess.pgn.NAG_BLUNDER,
    "forced": chess.pgn.NAG_FORCED_MOVE,
}


def annotated_pgn(report: Report) -> str:
    """Labels as NAGs, sentences as comments, and each slip's better move as a variation."""
    game = chess.pgn.read_game(io.StringIO(write_pgn(report.game, with_occasion=True)))
    assert game and report.commentary
    game.headers["Annotator"] = "guesselo"
    if report.played_like:
        white, black = (card_wording.played_like(report, color) for color in chess.COLORS)
        game.comments = [f"White {white} and Black {black} ({report.scale_label})."]
    told = {moment.ply for moment in report.commentary.moments}
    pairs = zip(list(game.mainline()), report.commentary.moves, strict=True)
    for ply, (node, note) in enumerate(pairs):
        if note.label in _NAGS:
            node.nags.add(_NAGS[note.label])
        if ply in told or note.label in (*SLIPS, *PRAISE):
            # Older chess programs read only Latin-1.
            text = move_text(report, ply).replace("…", "...")
            named = f"{note.label.title()}. " if note.label else ""
            node.comments = [" ".join([named + text, *node.comments])]
        if note.better and note.label in SLIPS:
            node.parent.add_variation(chess.Move.from_uci(note.better))
    return f"{game.accept(chess.pgn.StringExporter())}\n"
