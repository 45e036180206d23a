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
_ROW, _GAP = 62, 20
_BINS = 44
# Red would mark a duel's second player as the loser.
_VIOLET = "#d3a6ff"


def draw_reveal(reveal: RevealPicture) -> bytes:
    closest = () if reveal.entrants else reveal.closest
    plot_height = 200 if reveal.entrants else 330
    canvas = Canvas(440 + plot_height + (44 + _ROW * len(closest) if closest else 0))
    scale_width = canvas.text((WIDTH - MARGIN, 72), reveal.scale, 36, MUTED, "r")
    canvas.fitted((MARGIN, 72), reveal.title, 38, _INNER - scale_width - 20)
    marked = _marked(reveal)
    figures = [("Real rating", reveal.answer, GOLD), ("▼ The model", reveal.model, BLUE), *marked]
    width = (_INNER + _GAP) // len(figures) - _GAP
    for index, (title, value, fill) in enumerate(figures):
        box = Box(MARGIN + index * (width + _GAP), 104, width, 216)
        middle, size = box.left + width / 2, min(100, width // 3)
        canvas.panel(box)
        canvas.fitted((middle, box.top + 48), title, 32, width - 24, fill, "▲ A member", "m")
        canvas.text((middle, box.top + 148), str(value or "–"), size, fill, "m", bold=True)
        below = _miss(value, reveal.answer) if index else "mean of both"
        canvas.text((middle, box.top + 192), below, 28, MUTED, "m")
    _draw_guesses(canvas, Box(MARGIN, 340, _INNER, plot_height), reveal)
    if closest:
        _draw_closest(canvas, Box(MARGIN, 690, _INNER, 24 + _ROW * len(closest)), reveal)
    foot = canvas.image.height - 36
    canvas.fitted((MARGIN, foot), reveal.verdict if reveal.entrants else _tally(reveal), 34, 920)
    canvas.text((WIDTH - MARGIN, foot), "guesselo", 30, GOLD, "r", bold=True)
    return canvas.png()


def _marked(reveal: RevealPicture) -> list[tuple[str, int | None, str]]:
    """The guesses that are marked below the line, each with its title and colour."""
    if reveal.entrants:
        pairs = zip(reveal.entrants, (GREEN, _VIOLET), strict=False)
        return [(f"▲ {each.name}", each.guess, fill) for each, fill in pairs]
    return [("▲ Crowd's median", reveal.median, GREEN)] if reveal.median else []


def _tally(reveal: RevealPicture) -> str:
    limit = abs(reveal.model - reveal.answer)
    winners = sum(abs(each - reveal.answer) < limit for each in reveal.guesses)
    return (
        f"{winners} of {len(reveal.guesses)} beat the model" if reveal.guesses else "Nobody guessed"
    )


def _miss(guess: int | None, answer: int) -> str:
    if guess is None:
        return "no guess"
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

    bins = Counter(int(x(each) / slot) for each in reveal.guesses if not reveal.entrants)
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
        for _, guess, fill in _marked(reveal):
            if guess:
                plot.triangle((x(guess), floor + 21), 17, fill, up=True)
    canvas.text((area.left + x(reveal.answer), box.top + 36), "real", 28, GOLD, "m", bold=True)
    for tick in range(math.ceil(low / step) * step, high + 1, step):
        canvas.text((area.left + x(tick), box.bottom - 18), str(tick), 26, MUTED, "m")


def _draw_closest(canvas: Canvas, box: Box, reveal: RevealPicture) -> None:
    canvas.panel(box)
    misses = [abs(each.guess - reveal.answer) for each in reveal.closest]
    for index, placing in enumerate(reveal.closest):
        y = box.top + 56 + index * _ROW
        place = misses.index(misses[index]) + 1
        canvas.text((box.left + 24, y), f"{place}.", 34, MUTED)
        canvas.fitted((box.left + 76, y), placing.name, 34, 410, fallback="A member")
        canvas.text((box.left + 600, y), str(placing.guess), 34, TEXT, "r", bold=True)
        if abs(placing.guess - reveal.answer) < abs(reveal.model - reveal.answer):
            canvas.text((box.left + 640, y), "✓ beat the model", 28, GREEN)
        canvas.text((box.right - 24, y), f"{placing.points} points", 34, GOLD, "r")
