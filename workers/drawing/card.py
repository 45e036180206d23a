"""The card for one game. The players' real ratings are never on it."""

import chess

from models.accuracy.lichess import SideAccuracy
from models.accuracy.percentiles import shown
from models.accuracy.review import Review
from models.rating.ratings import Estimate, Ratings
from workers.drawing.board import draw_board
from workers.drawing.canvas import (
    BACKGROUND,
    GOLD,
    GREEN,
    MARGIN,
    MUTED,
    PANEL,
    RED,
    RULE,
    TEXT,
    WIDTH,
    Box,
    Canvas,
    wrap,
)
from workers.drawing.graphs import draw_evals, draw_guesses
from workers.report import Report

_INNER = WIDTH - 2 * MARGIN
_GAP = 20
_SQUARE = 54
_STORY_HEIGHT = 8 * _SQUARE + 56
_ACCURACY_HEIGHT = 200
_NOTE_SIZE, _NOTE_STEP = 28, 38
_MARKS = {"inaccuracy": "?!", "mistake": "?", "blunder": "??", None: ""}
_RESULTS = {"1-0": "1–0", "0-1": "0–1", "1/2-1/2": "½–½", "*": None}


def draw_card(report: Report) -> bytes:
    ratings = report.ratings
    notes = [line for note in report.notes for line in wrap(note, _NOTE_SIZE, _INNER)]
    sides_top = 300 if ratings else 110
    sides_height = 84 + (70 if ratings else 0) + (_ACCURACY_HEIGHT if report.accuracy else 0)
    story_top = sides_top + sides_height + _GAP
    telling_top = story_top + _STORY_HEIGHT + _GAP
    notes_top = telling_top + (124 if ratings and ratings.telling else 0)
    canvas = Canvas(notes_top + _NOTE_STEP * len(notes) + 58)
    _draw_heading(canvas, report)
    if ratings:
        _draw_headline(canvas, ratings.average, report.scale_label)
    half = (_INNER - _GAP) // 2
    for color, left in ((chess.WHITE, MARGIN), (chess.BLACK, MARGIN + half + _GAP)):
        _draw_side(canvas, Box(left, sides_top, half, sides_height), report, color)
    _draw_story(canvas, story_top, report)
    if ratings and ratings.telling:
        _draw_telling(canvas, Box(MARGIN, telling_top, _INNER, 108), report, ratings)
    for index, line in enumerate(notes):
        canvas.text((MARGIN, notes_top + 24 + index * _NOTE_STEP), line, _NOTE_SIZE, GOLD)
    baseline = canvas.image.height - 28
    if report.evals_by:
        canvas.text((MARGIN, baseline), f"Evals from {report.evals_by[:50]}", 26, MUTED)
    canvas.text((WIDTH - MARGIN, baseline), "guesselo", 30, GOLD, "r", bold=True)
    return canvas.png()


def _draw_heading(canvas: Canvas, report: Report) -> None:
    game = report.game
    facts = [game.time_control, _RESULTS[game.result]]
    used = canvas.text(
        (WIDTH - MARGIN, 72), "  ·  ".join(str(each) for each in facts if each), 36, MUTED, "r"
    )
    unnamed = (
        "Chess960" if game.chess960 else "Chess game" if game.is_standard else "Set-up position"
    )
    canvas.fitted((MARGIN, 72), game.opening or unnamed, 36, _INNER - used - 30, fallback=unnamed)


def _draw_headline(canvas: Canvas, estimate: Estimate, scale: str) -> None:
    canvas.text((MARGIN, 130), "Guessed rating", 32, MUTED)
    canvas.text((MARGIN - 4, 270), str(estimate.guess), 150, GOLD, bold=True)
    bar = Box(520, 196, WIDTH - MARGIN - 520, 36)
    canvas.text((bar.left, 168), scale, 44, bold=True)
    lowest, highest = min(400, estimate.low - 50), max(2900, estimate.high + 50)
    low, guess, high = (
        (rating - lowest) / (highest - lowest) * bar.width
        for rating in (estimate.low, estimate.guess, estimate.high)
    )
    with canvas.plot(bar, BACKGROUND) as plot:
        plot.line([(0, 18), (bar.width, 18)], RULE, 10)
        plot.line([(low, 18), (high, 18)], "#b8903a", 18)
        plot.dot((guess, 18), 16, GOLD, BACKGROUND)
    used = canvas.text((bar.left, 270), f"{estimate.low} to {estimate.high}", 34, bold=True)
    canvas.text((bar.left + used + 16, 270), "80% range", 30, MUTED)


def _draw_side(canvas: Canvas, box: Box, report: Report, color: chess.Color) -> None:
    canvas.panel(box)
    left, right = box.left + 24, box.right - 24
    side = chess.COLOR_NAMES[color].title()
    with canvas.plot(Box(left, box.top + 20, 44, 44)) as plot:
        plot.dot((22, 22), 21, TEXT if color else "#000000", MUTED)
    canvas.text((left + 22, box.top + 51), side[0], 24, PANEL if color else TEXT, "m", bold=True)
    name = report.game.player(color).name or side
    canvas.fitted((left + 58, box.top + 56), name, 38, right - left - 58, fallback=side)
    if report.ratings:
        estimate = report.ratings.side(color)
        canvas.text((left, box.top + 130), str(estimate.guess), 62, GOLD, bold=True)
        canvas.text((right, box.top + 130), f"{estimate.low} to {estimate.high}", 30, MUTED, "r")
    if report.accuracy:
        area = Box(left, box.bottom - _ACCURACY_HEIGHT, right - left, _ACCURACY_HEIGHT)
        _draw_accuracy(canvas, area, report.accuracy.side(color), report.review(color))


def _draw_accuracy(canvas: Canvas, box: Box, own: SideAccuracy, review: Review | None) -> None:
    """The peers' rating is left out, since it would give the real one away."""
    canvas.draw.line((box.left, box.top, box.right, box.top), RULE, 2)
    figures = [("Lichess accuracy", f"{own.accuracy}%", f"{own.acpl} ACPL")]
    if review and review.peers and review.peer_percentile is not None:
        peers = "of peers" if review.peers.speed == "any" else f"of {review.peers.speed} peers"
        figures.insert(0, ("More accurate than", f"{shown(review.peer_percentile)}%", peers))
    places = ((box.left, "l"), (box.right, "r"))
    for (above, figure, below), (x, align) in zip(figures, places, strict=False):
        canvas.text((x, box.top + 38), above, 26, MUTED, align)
        canvas.text((x, box.top + 96), figure, 56, TEXT, align, bold=True)
        canvas.text((x, box.top + 130), below, 26, MUTED, align)
    counts = (
        _counted(own.inaccuracies, "inaccuracy", "inaccuracies"),
        _counted(own.mistakes, "mistake", "mistakes"),
        _counted(own.blunders, "blunder", "blunders"),
    )
    line = " · ".join(counts)
    size = 26 if len(line) <= 40 else 24
    canvas.text((box.left + box.width / 2, box.top + 178), line, size, TEXT, "m")


def _counted(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"


def _draw_story(canvas: Canvas, top: int, report: Report) -> None:
    """The graphs that there is data for, beside the board."""
    board_size = 8 * _SQUARE
    ratings = report.ratings if report.ratings and report.ratings.line else None
    graphs = bool(report.accuracy) + bool(ratings)
    height = (_STORY_HEIGHT - _GAP) // 2 if graphs == 2 else _STORY_HEIGHT
    width = _INNER - board_size - _GAP
    if report.accuracy:
        draw_evals(canvas, Box(MARGIN, top, width, height), report)
    if ratings:
        draw_guesses(canvas, Box(MARGIN, top + _STORY_HEIGHT - height, width, height), ratings)
    turn = report.turning_point() if report.accuracy else None
    ply = len(report.game.moves) - 1 if turn is None else turn
    mark = _MARKS[report.accuracy.judgments[ply]] if report.accuracy else ""
    left = WIDTH - MARGIN - board_size if graphs else (WIDTH - board_size) // 2
    canvas.text((left, top + 38), "Last move" if turn is None else "Turning point", 28, MUTED)
    canvas.text((left + board_size, top + 38), report.label(ply) + mark, 30, TEXT, "r", bold=True)
    canvas.image.paste(draw_board(report.game.board(ply + 1), _SQUARE), (left, top + 56))


def _draw_telling(canvas: Canvas, box: Box, report: Report, ratings: Ratings) -> None:
    canvas.panel(box)
    for title, sign, left, fill in (
        ("▲ Raised the guess", 1, box.left + 24, GREEN),
        ("▼ Lowered the guess", -1, box.left + box.width // 2 + 34, RED),
    ):
        canvas.text((left, box.top + 42), title, 28, fill)
        moves = [each for each in ratings.telling if each.points * sign > 0]
        text = ", ".join(f"{report.label(each.ply)} ({each.points:+})" for each in moves)
        canvas.fitted((left, box.top + 86), text or "No move stood out", 28, box.width / 2 - 50)
