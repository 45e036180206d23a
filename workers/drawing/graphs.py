"""A game's winning chances, move by move."""

from collections.abc import Iterable

from models.accuracy.lichess import ruled_evals, white_chances
from models.report import Report
from workers.drawing.canvas import BACKGROUND, MUTED, Box, Canvas
from workers.drawing.palette import BLACK_AREA, LABEL_INKS, WHITE_AREA

_DOT = 10


def draw_chances(canvas: Canvas, box: Box, report: Report, marked: Iterable[int]) -> None:
    """White's share is the light one. The `marked` plies get a dot in their label's colour."""
    game = report.game
    plies = len(game.moves)
    chances = white_chances(ruled_evals(game))
    if len(chances) == plies and game.ends_in_mate():
        chances.append(100 if game.mover(plies - 1) else 0)
    points = {
        played: (box.width * played / plies, box.height * (1 - chance / 100))
        for played, chance in enumerate(chances)
        if chance is not None
    }
    curve = list(points.values())
    left, right = curve[0][0], curve[-1][0]
    with canvas.plot(box) as plot:
        plot.polygon([(left, 0), (right, 0), (right, box.height), (left, box.height)], BLACK_AREA)
        plot.polygon([(left, box.height), *curve, (right, box.height)], WHITE_AREA)
        plot.line([(left, box.height / 2), (right, box.height / 2)], MUTED, 1)
        for ply in marked:
            if report.commentary and ply + 1 in points:
                x, y = points[ply + 1]
                inside = (min(max(x, _DOT), box.width - _DOT), min(max(y, _DOT), box.height - _DOT))
                plot.dot(inside, _DOT, LABEL_INKS[report.commentary.moves[ply].label], BACKGROUND)
