"""A game's review in words: for a terminal, for a chat, and as annotated PGN."""

import io

import chess
import chess.pgn

from bot import wording
from games.game import Game
from games.pgn.writing import write_pgn
from models.rating.scales import SCALE_NAMES
from models.review.commentary import MARKS, PRAISE, SLIPS, Commentary, Label, MoveNote
from models.review.findings import written
from workers.report import Report

_NAGS: dict[Label | None, int] = {
    "great": chess.pgn.NAG_GOOD_MOVE,
    "brilliant": chess.pgn.NAG_BRILLIANT_MOVE,
    "inaccuracy": chess.pgn.NAG_DUBIOUS_MOVE,
    "mistake": chess.pgn.NAG_MISTAKE,
    "blunder": chess.pgn.NAG_BLUNDER,
    "forced": chess.pgn.NAG_FORCED_MOVE,
}
PLAYED_LIKE = (
    "“Played like” is the rating at which people typically play as well as that side did here."
)


def heading(commentary: Commentary, ply: int) -> str:
    label = commentary.moves[ply].label or "move"
    return "Turning point" if ply == commentary.turning_point else label.title()


def review_lines(report: Report) -> list[str]:
    """The moments with their moves by rating, then a row for every move."""
    commentary = report.commentary
    if commentary is None:
        return []
    lines = []
    for each in commentary.moments:
        lines.append(f"{heading(commentary, each.ply)}: {each.text}")
        lines += [*_by_rating(report.game, commentary, each.ply), ""]
    lines.append(f"{'move':<17}{'label':<12}{'chosen by':>9}  {'usual':<9}better")
    for ply, (board, move) in enumerate(report.game.replay()):
        lines.append(_row(board, move, commentary.moves[ply]))
    lines += ["", "“Chosen by” and “usual” are among players of the mover's guessed level."]
    return [*lines, PLAYED_LIKE] if report.played_like else lines


def _by_rating(game: Game, commentary: Commentary, ply: int) -> list[str]:
    """The figures behind a step's chart: a row for each leading move, a column for each rating."""
    note, board = commentary.moves[ply], game.board(ply)
    if not note.by_rating:
        return []
    roles = {note.better: "better", game.moves[ply]: "played"}
    rows = {f"{SCALE_NAMES[commentary.scale]} players": list(map(str, commentary.levels))}
    for move, shares in note.by_rating.items():
        name = f"{board.san(chess.Move.from_uci(move)):<8}{roles.get(move, '')}"
        rows[name] = [_percent(each / 1000) for each in shares]
    return [f"  {name:<17}" + "".join(f"{each:>6}" for each in row) for name, row in rows.items()]


def _percent(share: float) -> str:
    return "<1%" if share < 0.01 else f"{share:.0%}"


def _row(board: chess.Board, move: chess.Move, note: MoveNote) -> str:
    share = "" if note.chance is None else _percent(note.chance)
    usual, better = (
        board.san(chess.Move.from_uci(each)) if each else "" for each in (note.usual, note.better)
    )
    marked = written(board, move) + MARKS.get(note.label, "")
    return f"{marked:<17}{note.label or '':<12}{share:>9}  {usual:<9}{better}".rstrip()


def annotated_pgn(report: Report) -> str:
    """Labels as NAGs, sentences as comments, and each slip's better move as a variation."""
    game = chess.pgn.read_game(io.StringIO(write_pgn(report.game, with_occasion=True)))
    assert game and report.commentary
    game.headers["Annotator"] = "guesselo"
    if report.played_like:
        white, black = (wording.played_like(report, color) for color in chess.COLORS)
        game.comments = [f"White {white} and Black {black} ({report.scale_label})."]
    told = {moment.ply for moment in report.commentary.moments}
    pairs = zip(list(game.mainline()), report.commentary.moves, strict=True)
    for ply, (node, note) in enumerate(pairs):
        if note.label in _NAGS:
            node.nags.add(_NAGS[note.label])
        if note.text and (ply in told or note.label in (*SLIPS, *PRAISE)):
            # Older chess programs read only Latin-1.
            text = note.text.replace("…", "...")
            named = f"{note.label.title()}. " if note.label else ""
            node.comments = [" ".join([named + text, *node.comments])]
        if note.better and note.label in SLIPS:
            node.parent.add_variation(chess.Move.from_uci(note.better))
    return f"{game.accept(chess.pgn.StringExporter())}\n"
