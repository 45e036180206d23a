"""Both sides' accuracy as a picture: the game, its phases, and the moves by label."""

from collections import Counter

import chess

from models.accuracy.losses import PARTS
from models.report import Report
from models.review.commentary import FAULTS, PRAISE, Label
from workers.drawing.canvas import GOLD, MUTED, RULE, TEXT, Box, Canvas
from workers.drawing.graphs import draw_chances
from workers.drawing.palette import LABEL_INKS, palette
from workers.drawing.parts import (
    GAP,
    HALF,
    INNER,
    MARGIN,
    PADDING,
    SIDES,
    SMALL,
    WIDTH,
    draw_footer,
    draw_name,
)

_ROWS: tuple[Label, ...] = (
    "brilliant", "great", "best", "good", "book", "inaccuracy", "mistake", "miss", "blunder",
)  # fmt: skip
_SIDE, _ROW, _GRAPH = 226, 46, 150
_LABELS = 220


def draw_accuracy(report: Report) -> bytes:
    """For a report with accuracy."""
    assert report.accuracy
    white, black = (report.accuracy.side(color).by_phase for color in chess.COLORS)
    phases = [row for row in zip(PARTS[1:], white, black, strict=True) if None not in row]
    counts = [_counts(report, color) for color in chess.COLORS]
    labels = [each for each in _ROWS if each in FAULTS or counts[0][each] or counts[1][each]]
    by_phase = Box(MARGIN, MARGIN + _SIDE + GAP, INNER, 24 + _ROW * len(phases))
    by_label = Box(MARGIN, by_phase.bottom + GAP, INNER, 24 + _ROW * len(labels))
    graph = Box(MARGIN, by_label.bottom + GAP, INNER, _GRAPH)
    canvas = Canvas(graph.bottom + 66, WIDTH)
    for color, left in SIDES:
        _draw_side(canvas, Box(left, MARGIN, HALF, _SIDE), report, color)
    canvas.panel(by_phase)
    for index, (phase, ours, theirs) in enumerate(phases):
        figures = (ours or 0, theirs or 0)
        _draw_row(canvas, by_phase.top + 12 + _ROW * index, phase, figures, 100, TEXT, "%")
    canvas.panel(by_label)
    most = max(1, *(each[label] for each in counts for label in labels))
    for index, label in enumerate(labels):
        figures = (counts[0][label], counts[1][label])
        _draw_row(canvas, by_label.top + 12 + _ROW * index, label, figures, most, LABEL_INKS[label])
    notes = report.commentary.moves if report.commentary else ()
    marked = [ply for ply, note in enumerate(notes) if note.label in (*PRAISE, *FAULTS[1:])]
    draw_chances(canvas, graph, report, marked)
    draw_footer(canvas, "Winning chances, move by move: White's are the light part")
    return canvas.png(palette())


def _counts(report: Report, color: chess.Color) -> Counter[Label | None]:
    assert report.accuracy
    labels = [note.label for note in report.commentary.moves] if report.commentary else None
    every = enumerate(labels or report.accuracy.judgments)
    return Counter(label for ply, label in every if report.game.mover(ply) == color)


def _draw_side(canvas: Canvas, box: Box, report: Report, color: chess.Color) -> None:
    assert report.accuracy
    own, left = report.accuracy.side(color), box.left + PADDING
    canvas.panel(box)
    draw_name(canvas, box, report, color)
    used = canvas.text((left, box.top + 150), f"{own.accuracy}%", 92, GOLD, bold=True)
    canvas.text((left + used + 12, box.top + 150), "accuracy", SMALL, MUTED)
    canvas.text((left, box.top + 200), f"lost {own.acpl / 100:.2f} pawns a move", SMALL, MUTED)


def _draw_row(
    canvas: Canvas,
    top: int,
    name: str,
    figures: tuple[int, int],
    most: int,
    ink: str,
    unit: str = "",
) -> None:
    """Bars grow outwards from the name: White's to the left, Black's to the right."""
    centre, reach = WIDTH // 2, (INNER - _LABELS) // 2 - 110
    canvas.text((centre, top + 32), name.title(), SMALL, MUTED if unit else ink, "m")
    for figure, sign, align in zip(figures, (-1, 1), "rl", strict=True):
        start = centre + sign * _LABELS // 2
        end = start + sign * max(2, round(reach * figure / most))
        bar = (min(start, end), top + 12, max(start, end), top + 34)
        canvas.draw.rectangle(bar, ink if figure else RULE)
        canvas.text((end + sign * 12, top + 33), f"{figure}{unit}", 28, TEXT, align, bold=True)
