"""The card that ends a round: the truth, the model, the crowd, and who came closest."""

import math
from collections import Counter

from workers.drawing.canvas import (
    BLUE,
    GOLD,
    GREEN,
    MARGIN,
    MUTED,
    RULE,
    TEXT,
    WIDTH,
    Box,
    Canvas,
)
from workers.pictures import RevealPicture

_INNER = WIDTH - 2 * MARGIN
_ROW = 62
_BINS = 44


def draw_reveal(reveal: RevealPicture) -> bytes:
    canvas = Canvas(790 + _ROW * len(reveal.closest) + (24 if reveal.closest else -20))
    canvas.text((MARGIN, 72), reveal.title, 38, bold=True)
    canvas.text((WIDTH - MARGIN, 72), reveal.scale, 36, MUTED, "r")
    figures = (
        ("The real rating", reveal.answer, GOLD),
        ("▼ The model", reveal.model, BLUE),
        ("▲ Crowd's median", reveal.median, GREEN),
    )
    width = (_INNER - 40) // 3
    for index, (title, value, fill) in enumerate(figures):
        box = Box(MARGIN + index * (width + 20), 104, width, 216)
        middle = box.left + width / 2
        canvas.panel(box)
        canvas.text((middle, box.top + 48), title, 32, fill, "m")
        canvas.text((middle, box.top + 148), str(value or "–"), 100, fill, "m", bold=True)
        below = "mean of both players" if not index else _miss(value, reveal.answer)
        canvas.text((middle, box.top + 192), below, 28, MUTED, "m")
    _draw_guesses(canvas, Box(MARGIN, 340, _INNER, 330), reveal)
    if reveal.closest:
        _draw_closest(canvas, Box(MARGIN, 690, _INNER, 24 + _ROW * len(reveal.closest)), reveal)
    limit = abs(reveal.model - reveal.answer)
    winners = sum(abs(each - reveal.answer) < limit for each in reveal.guesses)
    tally = (
        f"{winners} of {len(reveal.guesses)} beat the model" if reveal.guesses else "Nobody guessed"
    )
    canvas.text((MARGIN, canvas.image.height - 36), tally, 34, bold=True)
    canvas.text((WIDTH - MARGIN, canvas.image.height - 36), "guesselo", 30, GOLD, "r", bold=True)
    return canvas.png()


def _miss(guess: int | None, answer: int) -> str:
    if guess is None:
        return "no guesses"
    return (
        f"{abs(guess - answer)} too {'high' if guess > answer else 'low'}"
        if guess != answer
        else "spot on"
    )


def _draw_guesses(canvas: Canvas, box: Box, reveal: RevealPicture) -> None:
    """A dot for each guess, or bars where dots would not fit."""
    canvas.panel(box)
    area = Box(box.left + 40, box.top + 46, box.width - 80, box.height - 96)
    values = [*reveal.guesses, reveal.answer, reveal.model]
    low, high = min(values) - 100, max(values) + 100
    step = 100 * math.ceil((high - low) / 900)
    floor, slot = area.height - 34, area.width / _BINS

    def x(rating: float) -> float:
        return area.width * (rating - low) / (high - low)

    bins = Counter(int(x(each) / slot) for each in reveal.guesses)
    tallest = max(bins.values(), default=0)
    with canvas.plot(area) as plot:
        plot.line([(0, floor), (area.width, floor)], RULE, 3)
        plot.line([(x(reveal.answer), 0), (x(reveal.answer), floor)], GOLD, 5)
        plot.line([(x(reveal.model), 20), (x(reveal.model), floor)], BLUE, 2)
        for index, count in bins.items():
            middle = (index + 0.5) * slot
            if tallest * slot < floor - 30:
                for level in range(count):
                    plot.dot((middle, floor - slot * (level + 0.65)), slot * 0.46, TEXT)
            else:
                top = floor - max(4, (floor - 36) * count / tallest)
                plot.line([(middle, floor), (middle, top)], TEXT, slot * 0.6)
        plot.triangle((x(reveal.model), 16), 17, BLUE, up=False)
        if reveal.median:
            plot.triangle((x(reveal.median), floor + 21), 17, GREEN, up=True)
    canvas.text((area.left + x(reveal.answer), box.top + 36), "real", 28, GOLD, "m", bold=True)
    for tick in range(math.ceil(low / step) * step, high + 1, step):
        canvas.text((area.left + x(tick), box.bottom - 18), str(tick), 26, MUTED, "m")


def _draw_closest(canvas: Canvas, box: Box, reveal: RevealPicture) -> None:
    canvas.panel(box)
    for index, placing in enumerate(reveal.closest):
        y = box.top + 56 + index * _ROW
        canvas.text((box.left + 24, y), f"{index + 1}.", 34, MUTED)
        canvas.fitted((box.left + 76, y), placing.name, 34, 410, fallback="A member")
        canvas.text((box.left + 600, y), str(placing.guess), 34, TEXT, "r", bold=True)
        if abs(placing.guess - reveal.answer) < abs(reveal.model - reveal.answer):
            canvas.text((box.left + 640, y), "✓ beat the model", 28, GREEN)
        canvas.text((box.right - 24, y), f"{placing.points} points", 34, GOLD, "r")
