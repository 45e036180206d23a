"""A player's last games: how each was played against the listed rating, and the three phases."""

import math
import statistics

from models.review.progress import Progress
from workers.drawing.canvas import BLUE, GOLD, GREEN, MUTED, RED, RULE, TEXT, Box, Canvas
from workers.drawing.palette import palette
from workers.drawing.parts import GAP, INNER, MARGIN, PADDING, SMALL, WIDTH, draw_footer

_CHART, _ROW = 440, 48
_DIM_GOLD = "#a08340"


def draw_progress(name: str, scale_label: str, progress: Progress) -> bytes:
    chart = Box(MARGIN, 150, INNER, _CHART)
    phases = Box(MARGIN, chart.bottom + GAP, INNER, 72 + _ROW * len(progress.phases))
    canvas = Canvas((phases if progress.phases else chart).bottom + 66, WIDTH)
    canvas.fitted((MARGIN, 68), name, 42, INNER - 300, fallback="A player")
    canvas.text((MARGIN, 118), f"last {len(progress.games)} games", 30, MUTED)
    canvas.text((WIDTH - MARGIN, 48), "played like", 29, MUTED, "r")
    canvas.text((WIDTH - MARGIN, 128), str(progress.played_like), 88, GOLD, "r", bold=True)
    _draw_chart(canvas, chart, progress)
    if progress.phases:
        _draw_phases(canvas, phases, progress)
    draw_footer(canvas, scale_label)
    return canvas.png(palette())


def _draw_chart(canvas: Canvas, box: Box, progress: Progress) -> None:
    games = progress.games
    played = {index: game.played_like for index, game in enumerate(games) if game.played_like}
    listed = {index: game.listed for index, game in enumerate(games) if game.listed}
    values = [*played.values(), *listed.values()]
    step = 100 * math.ceil((max(values) - min(values) + 1) / 400)
    low, high = min(values) // step * step, (max(values) // step + 1) * step
    area = Box(box.left + 100, box.top + 60, box.width - 100 - PADDING, box.height - 108)

    def at(index: float, rating: float) -> tuple[float, float]:
        x = area.width * (index + 0.5) / len(games)
        return x, 10 + (area.height - 20) * (high - rating) / (high - low)

    reach = max(2, len(games) // 8)
    smooth = [
        at(index, statistics.fmean(v for near, v in played.items() if abs(near - index) <= reach))
        for index in played
    ]
    canvas.panel(box)
    ticks = range(low, high + 1, step)
    with canvas.plot(area) as plot:
        for tick in ticks:
            plot.line([(0, at(0, tick)[1]), (area.width, at(0, tick)[1])], RULE, 1)
        for index, rating in played.items():
            plot.dot(at(index, rating), 8 if len(games) <= 40 else 5, _DIM_GOLD)
        plot.line([at(*each) for each in listed.items()], BLUE, 4)
        plot.line(smooth, GOLD, 6)
    for tick in ticks:
        canvas.text((area.left - 10, area.top + at(0, tick)[1] + 9), str(tick), 25, MUTED, "r")
    x = (
        box.left
        + PADDING
        + canvas.text((box.left + PADDING, box.top + 42), "● each game", SMALL, _DIM_GOLD)
    )
    x += 30 + canvas.text((x + 30, box.top + 42), "— running average", SMALL, GOLD)
    if listed:
        canvas.text((x + 30, box.top + 42), "— listed rating", SMALL, BLUE)
    canvas.text((area.left, box.bottom - 18), "oldest", 25, MUTED)
    canvas.text((area.right, box.bottom - 18), "newest", 25, MUTED, "r")


def _draw_phases(canvas: Canvas, box: Box, progress: Progress) -> None:
    """Bars from the middle, where a typical player of that rating stands."""
    canvas.panel(box)
    centre, reach = box.left + 560, 310
    canvas.text((box.left + PADDING, box.top + 44), "Accuracy", 29, bold=True)
    canvas.text((centre, box.top + 44), "usual at this rating", SMALL, MUTED, "m")
    canvas.text((centre - reach, box.top + 44), "worse", SMALL, MUTED)
    canvas.text((centre + reach, box.top + 44), "better", SMALL, MUTED, "r")
    for index, (phase, percentile) in enumerate(progress.phases.items()):
        top = box.top + 60 + _ROW * index
        ink = {progress.strongest: GREEN, progress.weakest: RED}.get(phase, MUTED)
        canvas.text(
            (box.left + PADDING, top + 32), phase.title(), 29, TEXT if ink == MUTED else ink
        )
        canvas.draw.rectangle((centre - reach, top + 21, centre + reach, top + 23), RULE)
        ends = sorted((centre, centre + round(reach * (percentile - 50) / 50)))
        canvas.draw.rectangle((ends[0], top + 9, ends[1], top + 35), ink)
    canvas.draw.line((centre, box.top + 58, centre, box.bottom - 14), TEXT, 2)
