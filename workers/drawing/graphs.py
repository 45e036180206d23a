"""The card's two graphs over the moves of a game: the eval, and the guess."""

import math
from itertools import pairwise

from models.accuracy.lichess import scored_evals, white_chances
from models.rating.ratings import Ratings
from workers.drawing.canvas import (
    BACKGROUND,
    BLUE,
    GREEN,
    MUTED,
    RED,
    RULE,
    TEXT,
    Box,
    Canvas,
    Point,
)
from workers.report import Report

_AXIS = 84
_MARK = 15


def _x(box: Box, plies_played: int, plies: int) -> float:
    return _MARK + (box.width - 2 * _MARK) * plies_played / plies


def _frame(canvas: Canvas, box: Box, title: str, plies: int, first_move: int) -> Box:
    """Draws the panel, title and move numbers, and returns the area left to plot in."""
    canvas.panel(box)
    canvas.text((box.left + 20, box.top + 40), title, 28, MUTED)
    area = Box(box.left + _AXIS, box.top + 54, box.width - _AXIS - 12, box.height - 92)
    step = next(each for each in (5, 10, 20, 50, 100) if plies <= 14 * each)
    canvas.text((area.left - 2, box.bottom - 12), "move", 22, MUTED, "r")
    for move in range(step, plies // 2 + 1, step):
        x = area.left + _x(area, 2 * move, plies)
        canvas.text((x, box.bottom - 12), str(move + first_move - 1), 22, MUTED, "m")
    return area


def draw_evals(canvas: Canvas, box: Box, report: Report) -> None:
    game = report.game
    plies = len(game.moves)
    area = _frame(canvas, box, "Winning chances", plies, game.board().fullmove_number)
    chances = white_chances(scored_evals(game))
    if len(chances) == plies and game.ends_in_mate():
        chances.append(100 if game.mover(plies - 1) else 0)
    points = {
        played: (_x(area, played, plies), area.height * (1 - chance / 100))
        for played, chance in enumerate(chances)
        if chance is not None
    }
    curve = list(points.values())
    judgments = report.accuracy.judgments if report.accuracy else ()
    blunders = [
        (points[ply + 1][0], min(max(points[ply + 1][1], _MARK), area.height - _MARK))
        for ply, judgment in enumerate(judgments)
        if judgment == "blunder"
    ]
    left, right = curve[0][0], curve[-1][0]
    with canvas.plot(area) as plot:
        plot.polygon([(left, 0), *curve, (right, 0)], "#0b0c0f")
        plot.polygon([(left, area.height), *curve, (right, area.height)], "#dfe2e8")
        plot.line([(left, area.height / 2), (right, area.height / 2)], "#7d8492", 1)
        for point in blunders:
            plot.dot(point, _MARK, RED, BACKGROUND)
    for index, (x, y) in enumerate(blunders):
        if any(math.dist((x, y), later) < 1.7 * _MARK for later in blunders[index + 1 :]):
            continue  # Covered by a later mark.
        canvas.text((area.left + x, area.top + y + 6), "??", 17, BACKGROUND, "m", bold=True)
    canvas.text((area.left + 4, area.top + 20), "White", 22, MUTED, "r")
    canvas.text((area.left + 4, area.bottom - 4), "Black", 22, MUTED, "r")
    if blunders:
        canvas.text((box.right - 24, box.top + 40), "?? blunder", 26, RED, "r")


def draw_guesses(canvas: Canvas, box: Box, ratings: Ratings) -> None:
    plies = len(ratings.line)
    area = _frame(canvas, box, "The guess, move by move", plies, 1)
    values = [value for pair in ratings.line for value in pair]
    step = 100 * math.ceil((max(values) - min(values) + 80) / 300)
    low, high = min(values) - step // 4, max(values) + step // 4
    low, high = min(low, (low + high) // 2 - step), max(high, (low + high) // 2 + step)

    def y(rating: float) -> float:
        return area.height * (high - rating) / (high - low)

    white, black = (
        [(_x(area, ply + 1, plies), y(pair[side])) for ply, pair in enumerate(ratings.line)]
        for side in (0, 1)
    )
    ticks = range(math.ceil(low / step) * step, high + 1, step)
    with canvas.plot(area) as plot:
        for tick in ticks:
            plot.line([(_MARK, y(tick)), (area.width - _MARK, y(tick))], RULE, 1)
        plot.line(white, TEXT, 3.5)
        for dash in _dashes(black):
            plot.line(dash, BLUE, 3.5)
        for move in ratings.telling:
            point = (black if move.ply % 2 else white)[move.ply]
            plot.triangle(point, 13, GREEN if move.points > 0 else RED, up=move.points > 0)
    for tick in ticks:
        canvas.text((area.left + 4, area.top + y(tick) + 8), str(tick), 22, MUTED, "r")
    used = canvas.text((box.right - 24, box.top + 40), "- - Black", 26, BLUE, "r")
    canvas.text((box.right - 44 - used, box.top + 40), "— White", 26, TEXT, "r")


def _dashes(points: list[Point], length: float = 7) -> list[list[Point]]:
    dashes: list[list[Point]] = [[]]
    travelled = 0.0
    for (x0, y0), (x1, y1) in pairwise(points):
        span = math.dist((x0, y0), (x1, y1))
        steps = max(1, round(span / 2))
        for step in range(steps):
            if (travelled + span * step / steps) % (2 * length) < length * 1.3:
                dashes[-1].append((x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps))
            elif dashes[-1]:
                dashes.append([])
        travelled += span
    return [dash for dash in dashes if len(dash) > 1]
