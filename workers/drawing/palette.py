"""The review's colours, and every blend of them that smooth edges make."""

from functools import cache

from PIL import Image, ImageColor

from models.review.commentary import Label
from workers.drawing.board import SQUARES
from workers.drawing.canvas import (
    BACKGROUND,
    BLUE,
    GOLD,
    GREEN,
    MUTED,
    ORANGE,
    PANEL,
    RED,
    RULE,
    TEAL,
    TEXT,
)

BETTER_ARROW, PLAYED_ARROW = "#15803d", "#d92d20"
WHITE_AREA, BLACK_AREA = "#dfe2e8", "#0b0c0f"
LABEL_INKS: dict[Label | None, str] = {
    "brilliant": TEAL,
    "great": BLUE,
    "best": GREEN,
    "good": GREEN,
    "book": MUTED,
    "forced": MUTED,
    "inaccuracy": GOLD,
    "mistake": ORANGE,
    "miss": ORANGE,
    "blunder": RED,
    None: MUTED,
}


@cache
def palette() -> Image.Image:
    light, dark = SQUARES[True, False], SQUARES[False, False]
    ramps = [(PANEL, ink, 10) for ink in (MUTED, GOLD, BLUE, RED, GREEN, ORANGE, TEAL)]
    ramps += [(PANEL, TEXT, 16), ("#000000", "#ffffff", 14), (BLACK_AREA, WHITE_AREA, 2)]
    ramps += [(BACKGROUND, RULE, 2), (BACKGROUND, GOLD, 6)]
    ramps += [(square, "#000000", 8) for square in SQUARES.values()]
    ramps += [(square, "#ffffff", 4) for square in SQUARES.values()]
    ramps += [
        (ground, arrow, 7)
        for arrow in (BETTER_ARROW, PLAYED_ARROW)
        for ground in (light, dark, SQUARES[True, True], "#000000", "#ffffff")
    ]
    colours = {
        tuple(
            round(first + (last - first) * step / (steps - 1))
            for first, last in zip(ImageColor.getrgb(start), ImageColor.getrgb(end), strict=True)
        ): None
        for start, end, steps in ramps
        for step in range(steps)
    }
    image = Image.new("P", (1, 1))
    image.putpalette([channel for colour in colours for channel in colour])
    return image
