"""A line of moves on the board: one position of it, or a short animation."""

import io

import chess
from PIL import Image

from models.review.commentary import SLIPS
from workers.drawing.board import draw_arrow, draw_board
from workers.drawing.canvas import GOLD, MUTED, TEXT, Canvas, text_width
from workers.drawing.palette import BETTER_ARROW, LABEL_INKS, PLAYED_ARROW, palette
from workers.drawing.parts import draw_tag
from workers.pictures import LinePicture
from workers.wording.tactics import written_line

_SQUARE = 72
_BOARD = 8 * _SQUARE
_HEADING, _PADDING = 66, 14
_SIZE, _ROW, _SPACE = 28, 40, 14
# Milliseconds: long enough to follow on a phone, and to see where the loop ends.
_FIRST, _EACH, _LAST = 1500, 1300, 3500


def draw_line(picture: LinePicture) -> bytes:
    length = len(picture.line)
    if not picture.is_animated:
        return _position(picture, picture.played or length).png(palette())
    first, *rest = (
        _position(picture, played).image.quantize(palette=palette(), dither=Image.Dither.NONE)
        for played in range(length + 1)
    )
    content, durations = io.BytesIO(), [_FIRST, *[_EACH] * (length - 1), _LAST]
    first.save(
        content,
        "GIF",
        save_all=True,
        append_images=rest,
        duration=durations,
        loop=0,
        optimize=False,
    )
    return content.getvalue()


def _position(picture: LinePicture, played: int) -> Canvas:
    """Before the first move, an arrow shows it: a phone may show only that frame."""
    board, words = picture.game.board(picture.ply), _laid_out(picture)
    for move in picture.line[:played]:
        board.push_uci(move)
    image = draw_board(board, _SQUARE, flipped=picture.flipped)
    if played == 0:
        ink = PLAYED_ARROW if picture.label in SLIPS else BETTER_ARROW
        draw_arrow(image, chess.Move.from_uci(picture.line[0]), ink, flipped=picture.flipped)
    canvas = Canvas(words[-1][2] + _ROW // 2, _BOARD)
    canvas.image.paste(image, (0, _HEADING))
    canvas.text((_PADDING, 44), picture.heading, 30, bold=True)
    if label := picture.label:
        draw_tag(canvas, _BOARD - _PADDING, 12, label.title(), LABEL_INKS[label])
    for number, (word, left, baseline) in enumerate(words, 1):
        ink = GOLD if number == played else TEXT if number < played else MUTED
        canvas.text((left, baseline), word, _SIZE, ink, bold=True)
    return canvas


def _laid_out(picture: LinePicture) -> list[tuple[str, float, int]]:
    """Each move as it is written, with its left edge and its baseline."""
    board = picture.game.board(picture.ply)
    words: list[tuple[str, float, int]] = []
    left, baseline = float(_PADDING), _HEADING + _BOARD + _ROW
    for uci in picture.line:
        move = chess.Move.from_uci(uci)
        word = written_line(board, [uci]) if board.turn or not words else board.san(move)
        width = text_width(word, _SIZE, bold=True)
        if left + width > _BOARD - _PADDING:
            left, baseline = _PADDING, baseline + _ROW
        words.append((word, left, baseline))
        left += width + _SPACE
        board.push(move)
    return words
