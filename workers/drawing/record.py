"""A member's misses over their latest rounds, beside the model's on the same rounds."""

import math
from collections.abc import Sequence

from workers.drawing.canvas import BLUE, GOLD, MUTED, RULE, Box, Canvas
from workers.drawing.parts import MARGIN, WIDTH, draw_footer

_MOST_ROUNDS = 40


def draw_record(name: str, errors: Sequence[tuple[int, int]]) -> bytes:
    """`errors` are the member's and the model's, signed, oldest first."""
    errors = errors[-_MOST_ROUNDS:]
    canvas = Canvas(710, WIDTH)
    canvas.fitted((MARGIN, 72), name, 40, 440, fallback="A member")
    used = canvas.text((WIDTH - MARGIN, 72), "▼ the model", 32, BLUE, "r")
    canvas.text((WIDTH - MARGIN - used - 30, 72), "● their guess", 32, GOLD, "r")
    box = Box(MARGIN, 104, WIDTH - 2 * MARGIN, 536)
    canvas.panel(box)
    area = Box(box.left + 130, box.top + 56, box.width - 160, box.height - 116)
    reach = 200 * max(1, math.ceil(max(abs(each) for pair in errors for each in pair) / 200))

    def y(error: float) -> float:
        return area.height / 2 - (area.height / 2 - 16) * error / reach

    ticks = range(-reach, reach + 1, reach // 2)
    with canvas.plot(area) as plot:
        for tick in ticks:
            plot.line(
                [(0, y(tick)), (area.width, y(tick))], RULE if tick else MUTED, 1 if tick else 3
            )
        for index, (own, model) in enumerate(errors):
            x = area.width * (index + 0.5) / len(errors)
            plot.line([(x, y(0)), (x, y(own))], "#8a6f2e", 4)
            plot.dot((x, y(own)), 9, GOLD)
            plot.triangle((x, y(model)), 11, BLUE, up=False)
    for tick in ticks:
        label = f"{tick:+}" if tick else "exact"
        canvas.text((area.left - 16, area.top + y(tick) + 10), label, 28, MUTED, "r")
    canvas.text((box.left + 24, box.top + 44), "Too high", 28, MUTED)
    canvas.text((box.left + 24, box.bottom - 22), "Too low", 28, MUTED)
    caption = f"last {len(errors)} rounds, oldest first" if len(errors) > 1 else "one round"
    canvas.text((box.right - 24, box.bottom - 22), caption, 28, MUTED, "r")
    draw_footer(canvas, "")
    return canvas.png()
