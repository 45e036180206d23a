"""The palette, and a picture with the few strokes that all cards share."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from PIL import Image, ImageDraw

from workers.drawing.fonts import BOLD, REGULAR, font_for, glyph

BACKGROUND, PANEL, RULE = "#16181d", "#23262e", "#3b404c"
TEXT, MUTED = "#f4f5f7", "#a9b0bd"
GOLD, BLUE, RED, GREEN = "#ffc94d", "#6cb8ff", "#ff6b63", "#6fdc9b"
ORANGE, TEAL = "#ff9d45", "#3fd8d0"
WIDTH, MARGIN = 1200, 40
Point = tuple[float, float]
_OVERSAMPLE = 2
# A move stays on one line with its number.
_BREAK = re.compile(r"(?<!\d\.)\s+|\s+(?=[A-Z][a-z]*\s)")


@dataclass(frozen=True)
class Box:
    left: int
    top: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height


class Plot:
    """Smooth shapes within a box, in that box's own pixels."""

    def __init__(self, box: Box, background: str) -> None:
        size = (box.width * _OVERSAMPLE, box.height * _OVERSAMPLE)
        self.image = Image.new("RGB", size, background)
        self._draw = ImageDraw.Draw(self.image)

    def line(self, points: Sequence[Point], fill: str, width: float) -> None:
        self._draw.line(_scaled(points), fill, round(width * _OVERSAMPLE), "curve")

    def polygon(self, points: Sequence[Point], fill: str) -> None:
        self._draw.polygon(_scaled(points), fill)

    def dot(self, centre: Point, radius: float, fill: str, outline: str | None = None) -> None:
        self._draw.circle(
            _scaled([centre])[0], radius * _OVERSAMPLE, fill, outline, 2 * _OVERSAMPLE
        )

    def triangle(self, centre: Point, radius: float, fill: str, *, up: bool) -> None:
        circle = (*_scaled([centre])[0], radius * _OVERSAMPLE)
        self._draw.regular_polygon(circle, 3, 0 if up else 180, fill, BACKGROUND, _OVERSAMPLE)


def _scaled(points: Sequence[Point]) -> list[Point]:
    return [(x * _OVERSAMPLE, y * _OVERSAMPLE) for x, y in points]


class Canvas:
    """Text is placed by its baseline; `align` is l, m or r."""

    def __init__(self, height: int, width: int = WIDTH) -> None:
        self.image = Image.new("RGB", (width, height), BACKGROUND)
        self.draw = ImageDraw.Draw(self.image)

    def panel(self, box: Box, fill: str = PANEL, radius: int = 20) -> None:
        self.draw.rounded_rectangle((box.left, box.top, box.right, box.bottom), radius, fill)

    def text(
        self,
        at: Point,
        text: str,
        size: int,
        fill: str = TEXT,
        align: str = "l",
        *,
        bold: bool = False,
    ) -> float:
        """Draws our own words, and returns their width."""
        glyphs = [glyph(each, size, BOLD if bold else REGULAR) for each in text]
        width = sum(each.advance for each in glyphs)
        x, y = at[0] - width * "lmr".index(align) / 2, round(at[1])
        for each in glyphs:
            self.draw.bitmap((round(x) + each.left, y + each.top), each.mask, fill)
            x += each.advance
        return width

    def fitted(
        self,
        at: Point,
        text: str,
        size: int,
        width: float,
        fill: str = TEXT,
        fallback: str = "",
        align: str = "l",
    ) -> float:
        """Draws anyone's words in bold, cut to fit."""
        text, font = font_for(text, fallback, size, BOLD)
        if text.isascii() and text_width(text, size, bold=True) <= width:
            return self.text(at, text, size, fill, align, bold=True)
        if font.getlength(text) > width:
            shorter, longer = 0, len(text)
            while longer - shorter > 1:
                middle = (shorter + longer) // 2
                fits = font.getlength(text[:middle] + "...") <= width
                shorter, longer = (middle, longer) if fits else (shorter, middle)
            text = text[:shorter].rstrip(" ,:") + "..."
        self.draw.text(at, text, fill, font, anchor=f"{align}s")
        return font.getlength(text)

    def paragraph(self, box: Box, text: str, size: int, fill: str = TEXT) -> None:
        """Our own words from the top of the box, smaller if they would not fit."""
        while len(lines := wrap(text, size, box.width)) * line_height(size) > box.height:
            size -= 1
        for index, line in enumerate(lines):
            self.text((box.left, box.top + size + index * line_height(size)), line, size, fill)

    @contextmanager
    def plot(self, box: Box, background: str = PANEL) -> Iterator[Plot]:
        plot = Plot(box, background)
        yield plot
        self.image.paste(plot.image.reduce(_OVERSAMPLE), (box.left, box.top))

    def png(self, palette: Image.Image | None = None) -> bytes:
        """With a palette it is packed four times as fast, and to half the size."""
        image = self.image
        if palette:
            image = image.quantize(palette=palette, dither=Image.Dither.NONE)
        content = io.BytesIO()
        image.save(content, "PNG", compress_level=1)
        return content.getvalue()


def text_width(text: str, size: int, *, bold: bool = False) -> float:
    return sum(glyph(each, size, BOLD if bold else REGULAR).advance for each in text)


def line_height(size: int) -> int:
    return round(1.3 * size)


def wrap(text: str, size: int, width: int) -> list[str]:
    lines = [""]
    for word in _BREAK.split(text):
        longer = f"{lines[-1]} {word}".strip()
        if lines[-1] and text_width(longer, size) > width:
            lines.append(word)
        else:
            lines[-1] = longer
    return lines
