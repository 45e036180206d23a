"""What the card, a step of the review and the charts have in common."""

import chess
from PIL import Image

from models.report import Report
from models.review.commentary import SLIPS
from workers.drawing.board import draw_arrow, draw_board
from workers.drawing.canvas import BACKGROUND, GOLD, MUTED, PANEL, TEXT, Box, Canvas, text_width
from workers.drawing.palette import BETTER_ARROW, PLAYED_ARROW

# A phone shows about 350 points of width, so the smallest words here are about 10 points.
WIDTH, MARGIN, GAP, PADDING = 960, 28, 16, 22
INNER = WIDTH - 2 * MARGIN
HALF = (INNER - GAP) // 2
SMALL = 27
SIDES = ((chess.WHITE, MARGIN), (chess.BLACK, MARGIN + HALF + GAP))


def draw_name(canvas: Canvas, box: Box, report: Report, color: chess.Color) -> None:
    """At the top of a side's panel."""
    left, side = box.left + PADDING, chess.COLOR_NAMES[color].title()
    with canvas.plot(Box(left, box.top + 20, 34, 34)) as plot:
        plot.dot((17, 17), 16, TEXT if color else "#000000", MUTED)
    canvas.text((left + 17, box.top + 44), side[0], 19, PANEL if color else TEXT, "m", bold=True)
    name = report.game.player(color).name or side
    canvas.fitted((left + 46, box.top + 49), name, 32, box.width - 2 * PADDING - 46, fallback=side)


def draw_footer(canvas: Canvas, words: str) -> None:
    baseline = canvas.image.height - 22
    canvas.text((MARGIN, baseline), words, 24, MUTED)
    canvas.text((WIDTH - MARGIN, baseline), "guesselo", 28, GOLD, "r", bold=True)


def draw_tag(canvas: Canvas, right: int, top: int, word: str, fill: str) -> None:
    width = round(text_width(word, SMALL, bold=True)) + 28
    canvas.panel(Box(right - width, top, width, 42), fill, 10)
    canvas.text((right - width / 2, top + 31), word, SMALL, BACKGROUND, "m", bold=True)


def move_picture(report: Report, ply: int, square: int, *, flipped: bool) -> Image.Image:
    """A slip is shown before it is played, in red, with the better move in green."""
    note = report.commentary.moves[ply] if report.commentary else None
    played = chess.Move.from_uci(report.game.moves[ply])
    if note is None or note.label not in SLIPS:
        return draw_board(report.game.board(ply + 1), square, flipped=flipped)
    board = report.game.board(ply)
    board.clear_stack()
    picture = draw_board(board, square, flipped=flipped)
    draw_arrow(picture, played, PLAYED_ARROW, flipped=flipped)
    if note.better:
        draw_arrow(picture, chess.Move.from_uci(note.better), BETTER_ARROW, flipped=flipped)
    return picture
