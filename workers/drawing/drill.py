"""A drill's board, from the side of the player who has to find the move."""

from collections.abc import Sequence

import chess
from PIL import Image

from workers.drawing.board import draw_arrow, draw_board
from workers.drawing.canvas import BACKGROUND, MUTED, TEXT, Box, Canvas
from workers.drawing.palette import BETTER_ARROW, PLAYED_ARROW, palette
from workers.pictures import BoardView, DrillPicture

_SQUARE, _MARGIN, _HEADING = 96, 16, 76


def draw_drill(picture: DrillPicture) -> bytes:
    side = picture.view.position.board().turn
    width = 8 * _SQUARE + 2 * _MARGIN
    canvas = Canvas(_HEADING + 8 * _SQUARE + _MARGIN, width)
    with canvas.plot(Box(_MARGIN, 20, 38, 38), BACKGROUND) as plot:
        plot.dot((19, 19), 18, TEXT if side else "#000000", MUTED)
    canvas.text((_MARGIN + 52, 53), picture.heading, 38, bold=True)
    canvas.text((width - _MARGIN, 52), picture.corner, 32, MUTED, "r")
    canvas.image.paste(draw_view(picture.view, _SQUARE), (_MARGIN, _HEADING))
    return canvas.png(palette())


def draw_view(view: BoardView, square: int) -> Image.Image:
    board = view.position.board()
    flipped = board.turn == chess.BLACK
    for move in view.moves:
        board.push_uci(move)
    image = draw_board(board, square, flipped=flipped)
    arrows: Sequence[tuple[str | None, str]] = ((view.bad, PLAYED_ARROW), (view.good, BETTER_ARROW))
    for arrow, fill in arrows:
        if arrow:
            draw_arrow(image, chess.Move.from_uci(arrow), fill, flipped=flipped)
    return image
