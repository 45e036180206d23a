"""A player's last games: what to work on, each with a position, and how each game was played."""

import math

from workers.drawing.canvas import BLUE, GOLD, MUTED, RULE, Box, Canvas
from workers.drawing.drill import draw_view
from workers.drawing.palette import palette
from workers.drawing.parts import GAP, INNER, MARGIN, PADDING, SMALL, WIDTH, draw_footer
from workers.pictures import Lesson, ProgressPicture

_HEADER, _CHART, _SQUARE = 160, 340, 42
_WITH_BOARD, _WITHOUT = 8 * _SQUARE + 2 * GAP, 190


def draw_progress(picture: ProgressPicture) -> bytes:
    heights = [_WITH_BOARD if each.view else _WITHOUT for each in picture.lessons]
    chart = Box(MARGIN, _HEADER + sum(heights) + GAP * len(heights), INNER, _CHART)
    canvas, level = Canvas(chart.bottom + 66, WIDTH), picture.level
    canvas.fitted((MARGIN, 68), picture.name, 42, INNER - 300, fallback="A player")
    canvas.text((MARGIN, 118), f"last {len(picture.played)} games", 30, MUTED)
    canvas.text((WIDTH - MARGIN, 96), str(level.guess), 88, GOLD, "r", bold=True)
    canvas.text((WIDTH - MARGIN, 138), f"likely {level.low} to {level.high}", 29, MUTED, "r")
    top = _HEADER
    for lesson, height in zip(picture.lessons, heights, strict=True):
        _draw_lesson(canvas, Box(MARGIN, top, INNER, height), lesson)
        top += height + GAP
    _draw_chart(canvas, chart, picture)
    draw_footer(canvas, picture.scale)
    return canvas.png(palette())


def _draw_lesson(canvas: Canvas, box: Box, lesson: Lesson) -> None:
    canvas.panel(box)
    left = box.left + PADDING
    if lesson.view:
        canvas.image.paste(draw_view(lesson.view, _SQUARE), (box.left + GAP, box.top + GAP))
        left += 8 * _SQUARE + GAP
    width = box.right - PADDING - left
    canvas.fitted((left, box.top + 52), lesson.title, 36, width, GOLD)
    canvas.text((left, box.top + 96), lesson.figures, 29, bold=True)
    canvas.paragraph(Box(left, box.top + 116, width, box.height - 130), lesson.text, 30)


def _draw_chart(canvas: Canvas, box: Box, picture: ProgressPicture) -> None:
    played, listed = (
        {index: each for index, each in enumerate(series) if each}
        for series in (picture.played, picture.listed)
    )
    level, games = picture.level, len(picture.played)
    values = [*played.values(), *listed.values(), level.low, level.high]
    step = 100 * math.ceil((max(values) - min(values) + 1) / 300)
    low, high = min(values) // step * step, (max(values) // step + 1) * step
    area = Box(box.left + 100, box.top + 60, box.width - 100 - PADDING, box.height - 108)

    def at(index: float, rating: float) -> tuple[float, float]:
        x = area.width * (index + 0.5) / games
        return x, 10 + (area.height - 20) * (high - rating) / (high - low)

    canvas.panel(box)
    ticks, ends = range(low, high + 1, step), (-0.5, games - 0.5)
    with canvas.plot(area) as plot:
        edges = [*(at(x, level.low) for x in ends), *(at(x, level.high) for x in ends[::-1])]
        plot.polygon(edges, RULE)
        for tick in ticks:
            plot.line([at(x, tick) for x in ends], RULE, 1)
        plot.line([at(x, level.guess) for x in ends], MUTED, 2)
        if len(listed) > 1:
            plot.line([at(*each) for each in listed.items()], BLUE, 4)
        for each in played.items():
            plot.dot(at(*each), 8 if games <= 40 else 5, GOLD)
    for tick in ticks:
        canvas.text((area.left - 10, area.top + at(0, tick)[1] + 9), str(tick), 25, MUTED, "r")
    legend = [("● played like", GOLD), ("■ level and range", MUTED), ("— listed rating", BLUE)]
    x: float = box.left + PADDING
    for words, ink in legend[: 3 if len(listed) > 1 else 2]:
        x += 30 + canvas.text((x, box.top + 42), words, SMALL, ink)
    canvas.text((area.left, box.bottom - 18), "oldest", 25, MUTED)
    canvas.text((area.right, box.bottom - 18), "newest", 25, MUTED, "r")
