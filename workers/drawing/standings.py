"""A leaderboard's table, and the podium that closes a season."""

from collections import Counter
from itertools import pairwise

from workers.drawing.canvas import (
    BACKGROUND,
    BLUE,
    GOLD,
    MUTED,
    PANEL,
    RULE,
    TEXT,
    Box,
    Canvas,
    line_height,
    wrap,
)
from workers.drawing.parts import GAP, INNER, MARGIN, SMALL, WIDTH, draw_footer
from workers.pictures import PodiumPicture, PodiumStep, TablePicture, TableRow

_MEDALS = (GOLD, "#c9d1dc", "#dd9a62")
_TOP, _HEADINGS, _ROW, _BREAK = 104, 56, 62, 26
# The right edges of the figures. The last column is the one that ranks.
_COLUMNS = (536, 654, 800, WIDTH - MARGIN - 18)
_DIGIT, _DIGITS_THAT_FIT = 24, 4
_NAME_LEFT, _NAME_WIDTH = MARGIN + 96, 330
_STEP_WIDTH = (INNER - 2 * GAP) // 3
# Each place's position from the left, and its height.
_STEPS = ((1, 310), (0, 250), (2, 216))
_FLOOR = 600


def draw_table(table: TablePicture) -> bytes:
    rows = table.rows
    # Rows that share a rank are followed by as many ranks that nobody has.
    sharers = Counter(row.rank for row in rows)
    breaks = [False, *(row.rank > last.rank + sharers[last.rank] for last, row in pairwise(rows))]
    box = Box(MARGIN, _TOP, INNER, _HEADINGS + _ROW * len(rows) + _BREAK * sum(breaks) + 10)
    note = wrap(table.note, SMALL, INNER)
    canvas = Canvas(box.bottom + line_height(SMALL) * len(note) + 84, WIDTH)
    corner = canvas.text((WIDTH - MARGIN, 70), table.corner, SMALL, MUTED, "r")
    canvas.fitted((MARGIN, 72), table.title, 46, INNER - corner - GAP, fallback="Leaderboard")
    canvas.panel(box)
    columns = _columns(table)
    for right, heading in zip(columns, table.headings, strict=True):
        canvas.text((right, box.top + 40), heading, 25, MUTED, "r")
    top = box.top + _HEADINGS
    for row, follows_a_break in zip(rows, breaks, strict=True):
        if follows_a_break:
            canvas.text((WIDTH / 2, top + 16), ". . .", 30, MUTED, "m", bold=True)
            top += _BREAK
        _draw_row(canvas, top, row, columns)
        top += _ROW
    for index, line in enumerate(note, 1):
        canvas.text((MARGIN, box.bottom + 8 + index * line_height(SMALL)), line, SMALL, MUTED)
    draw_footer(canvas, table.footer)
    return canvas.png()


def _columns(table: TablePicture) -> list[int]:
    """A long ranking figure pushes the others to the left."""
    longest = max((len(row.figures[-1]) for row in table.rows), default=0)
    push = _DIGIT * max(0, longest - _DIGITS_THAT_FIT)
    return [*(each - push for each in _COLUMNS[-len(table.headings) : -1]), _COLUMNS[-1]]


def _draw_row(canvas: Canvas, top: int, row: TableRow, columns: list[int]) -> None:
    ground, ink = RULE if row.is_own else PANEL, BLUE if row.is_model else TEXT
    if not row.is_placed:
        ink = MUTED
    baseline, middle = top + 42, MARGIN + 48
    canvas.panel(Box(MARGIN + 8, top + 2, INNER - 16, _ROW - 4), ground, 14)
    if not row.is_placed:
        canvas.text((middle, baseline), "–", 30, MUTED, "m")
    elif row.rank <= len(_MEDALS):
        with canvas.plot(Box(middle - 23, top + 8, 46, 46), ground) as plot:
            plot.dot((23, 23), 22, _MEDALS[row.rank - 1])
        canvas.text((middle, baseline - 1), str(row.rank), 28, BACKGROUND, "m", bold=True)
    else:
        canvas.text((middle, baseline), str(row.rank), 30 if row.rank < 1000 else 24, MUTED, "m")
    size = 32 if len(row.name) <= 17 else 27
    canvas.fitted((_NAME_LEFT, baseline), row.name, size, _NAME_WIDTH, ink, fallback="A member")
    for right, figure in zip(columns[:-1], row.figures, strict=False):
        canvas.text((right, baseline), figure, 30 if len(figure) < 7 else 25, ink, "r")
    canvas.text(
        (_COLUMNS[-1], baseline),
        row.figures[-1],
        34,
        GOLD if row.is_placed else MUTED,
        "r",
        bold=True,
    )


def draw_podium(podium: PodiumPicture) -> bytes:
    canvas = Canvas(_FLOOR + 84 + 44 * len(podium.lines), WIDTH)
    canvas.fitted((WIDTH / 2, 80), podium.title, 52, INNER, fallback="Final standings", align="m")
    canvas.text((WIDTH / 2, 128), podium.subtitle, 30, MUTED, "m")
    for place, (position, height) in enumerate(_STEPS):
        box = Box(MARGIN + position * (_STEP_WIDTH + GAP), _FLOOR - height, _STEP_WIDTH, height)
        canvas.panel(box)
        if place < len(podium.steps):
            _draw_step(canvas, box, place, podium.steps[place])
    for index, line in enumerate(podium.lines):
        canvas.text((WIDTH / 2, _FLOOR + 54 + 44 * index), line, 30, TEXT, "m")
    draw_footer(canvas, "")
    return canvas.png()


def _draw_step(canvas: Canvas, box: Box, place: int, step: PodiumStep) -> None:
    middle, medal = box.left + box.width // 2, _MEDALS[place]
    canvas.panel(Box(box.left, box.top, box.width, 60), medal)
    canvas.text((middle, box.top + 45), str(place + 1), 40, BACKGROUND, "m", bold=True)
    canvas.text((middle, box.top + 126), str(step.points), 56, medal, "m", bold=True)
    canvas.text((middle, box.top + 160), "points a round", 25, MUTED, "m")
    canvas.text((middle, box.bottom - 20), step.detail, SMALL, TEXT, "m")
    size = 40 if len(step.name) <= 11 else 30
    canvas.fitted((middle, box.top - 20), step.name, size, box.width, TEXT, "A member", "m")
    if place == 0:
        with canvas.plot(Box(middle - 44, box.top - 130, 88, 64), BACKGROUND) as plot:
            tips = [(6, 16), (44, 6), (82, 16)]
            plot.polygon([(14, 62), tips[0], (28, 38), tips[1], (60, 38), tips[2], (74, 62)], GOLD)
            for tip in tips:
                plot.dot(tip, 5.5, GOLD)
