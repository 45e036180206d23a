"""One move of a review: the board, and what players of each rating choose there."""

import math
from collections.abc import Mapping, Sequence

import chess

from models.report import Report
from models.review.commentary import MARKS, MoveNote
from models.scales import SCALE_NAMES
from workers.drawing.canvas import BLUE, GREEN, MUTED, RULE, TEAL, TEXT, Box, Canvas
from workers.drawing.graphs import draw_chances
from workers.drawing.palette import LABEL_INKS, palette
from workers.drawing.parts import (
    GAP,
    INNER,
    MARGIN,
    PADDING,
    SMALL,
    WIDTH,
    draw_tag,
    move_picture,
)

_SQUARE = 84
_BOARD = 8 * _SQUARE
_HEADING, _CHART, _GRAPH = 80, 340, 70
_LEGEND, _LEGEND_STEP = 150, 32


def draw_step(report: Report, ply: int, *, flipped: bool = False) -> bytes:
    assert report.commentary
    note = report.commentary.moves[ply]
    graph_top = _HEADING + _BOARD + GAP
    chart_top = graph_top + (_GRAPH + GAP if report.accuracy else 0)
    canvas = Canvas(chart_top + (_CHART + MARGIN if note.by_rating else GAP), WIDTH)
    left = (WIDTH - _BOARD) // 2
    canvas.text((left, 56), report.label(ply) + MARKS.get(note.label, ""), 42, bold=True)
    if note.label:
        draw_tag(canvas, left + _BOARD, 20, note.label.title(), LABEL_INKS[note.label])
    canvas.image.paste(move_picture(report, ply, _SQUARE, flipped=flipped), (left, _HEADING))
    if report.accuracy:
        draw_chances(canvas, Box(left, graph_top, _BOARD, _GRAPH), report, [ply])
    if note.by_rating:
        _draw_by_rating(canvas, Box(MARGIN, chart_top, INNER, _CHART), report, ply)
    return canvas.png(palette())


def _draw_by_rating(canvas: Canvas, box: Box, report: Report, ply: int) -> None:
    assert report.commentary
    note, levels = report.commentary.moves[ply], report.commentary.levels
    canvas.panel(box)
    canvas.text((box.left + PADDING, box.top + 42), "Moves by rating", 29, bold=True)
    scale = SCALE_NAMES[report.commentary.scale]
    canvas.text((box.right - PADDING, box.top + 42), f"{scale} players", SMALL, MUTED, "r")
    area = Box(box.left + 100, box.top + 58, box.width - 110 - _LEGEND, box.height - 106)
    top = 200 * math.ceil(max(1, *(max(each) for each in note.by_rating.values())) / 200)

    def x(level: int) -> float:
        return 8 + (area.width - 16) * (level - levels[0]) / (levels[-1] - levels[0])

    def y(share: float) -> float:
        return 8 + (area.height - 16) * (1 - share / top)

    inks = _inks(note, report.game.moves[ply])
    with canvas.plot(area) as plot:
        for tick in (0, top / 2, top):
            plot.line([(0, y(tick)), (area.width, y(tick))], RULE, 1)
        for move, shares in reversed(note.by_rating.items()):
            points = [(x(level), y(share)) for level, share in zip(levels, shares, strict=True)]
            plot.line(points, inks[move], 7 if move == report.game.moves[ply] else 3.5)
    for tick in (0, top / 2, top):
        canvas.text((area.left - 8, area.top + y(tick) + 9), f"{tick / 10:.0f}%", 25, MUTED, "r")
    for level in levels[::2]:
        canvas.text((area.left + x(level), box.bottom - 18), str(level), 25, MUTED, "m")
    board = report.game.board(ply)
    ends = {move: y(shares[-1]) for move, shares in note.by_rating.items()}
    for move, height in _spread(ends, area.height - 8).items():
        san = board.san(chess.Move.from_uci(move))
        canvas.text((area.right + 6, area.top + height + 9), san, 28, inks[move], bold=True)


def _inks(note: MoveNote, played: str) -> dict[str, str]:
    """The move played has its label's colour, unless that would pass for another line's."""
    own = LABEL_INKS[note.label]
    if own == MUTED or (own == GREEN and note.better):
        own = BLUE
    spare: Sequence[str] = [each for each in (TEXT, MUTED, BLUE, TEAL) if each != own]
    others = [move for move in note.by_rating if move not in (played, note.better)]
    return {note.better or played: GREEN, played: own, **dict(zip(others, spare, strict=False))}


def _spread(heights: Mapping[str, float], lowest: float) -> dict[str, float]:
    """Moves labels apart until none covers another."""
    order = sorted(heights, key=heights.__getitem__)
    spread, above = {}, -math.inf
    for index, move in enumerate(order):
        room = lowest - _LEGEND_STEP * (len(order) - 1 - index)
        spread[move] = above = min(max(heights[move], above + _LEGEND_STEP), room)
    return spread
