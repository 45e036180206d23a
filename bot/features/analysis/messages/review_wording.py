"""A game's review as a table for a terminal."""

import chess

from games.game import Game
from models.report import Report
from models.review.commentary import MARKS, Commentary, MoveNote
from models.scales import SCALE_NAMES
from workers.wording.moves import written
from workers.wording.review import heading, move_text, story_text
from workers.wording.tactics import written_line

PLAYED_LIKE = (
    "“Played like” is the rating at which people typically play as well as that side did here."
)


def review_lines(report: Report, side: chess.Color | None = None) -> list[str]:
    """The story, the moments with that side's first, then a row for every move."""
    commentary = report.commentary
    if commentary is None:
        return []
    lines = [story_text(report), ""]
    for each in commentary.moments_for(report.game, side):
        lines.append(f"{heading(commentary, each.ply)}: {move_text(report, each.ply)}")
        lines += _variations(report.game, commentary.moves[each.ply], each.ply)
        lines += [*_by_rating(report.game, commentary, each.ply), ""]
    lines.append(f"{'move':<17}{'label':<12}{'chosen by':>9}  {'usual':<9}better")
    for ply, (board, move) in enumerate(report.game.replay()):
        lines.append(_row(board, move, commentary.moves[ply]))
    lines += ["", "“Chosen by” and “usual” are among players of the mover's guessed level."]
    return [*lines, PLAYED_LIKE] if report.has_played_like else lines


def _variations(game: Game, note: MoveNote, ply: int) -> list[str]:
    lines = (("Refutation", ply + 1, note.refutation), ("Better", ply, note.better_line))
    return [
        f"  {name + ':':<17}{written_line(game.board(plies), line)}"
        for name, plies, line in lines
        if line
    ]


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
