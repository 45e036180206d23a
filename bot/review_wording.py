"""A game's review as a table for a terminal."""

import chess

from games.game import Game
from models.rating.scales import SCALE_NAMES
from models.report import Report
from models.review.commentary import MARKS, Commentary, MoveNote
from models.review.findings import written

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
