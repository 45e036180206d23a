"""A chess board, from the piece drawings in python-chess (Colin M. L. Burnett's)."""

import math
from functools import cache, lru_cache
from pathlib import Path

import chess
from PIL import Image, ImageDraw

from workers.drawing.fonts import BOLD, inter

# `chess.svg.piece` of each, rendered at 256 pixels, in one row.
_PIECES, _PIECE_ORDER = Path(__file__).with_name("assets") / "pieces.png", "PNBRQKpnbrqk"
SQUARES = {(True, False): "#ecdcbc", (False, False): "#b08862"}
SQUARES |= {(True, True): "#f3e27a", (False, True): "#cfb245"}
ARROW_OPACITY = 215


def draw_board(board: chess.Board, square: int, *, flipped: bool = False) -> Image.Image:
    """`square` is a square's side in pixels. The last move is tinted and outlined."""
    image = Image.new("RGB", (8 * square, 8 * square))
    for corner, tile in tiles(board, square, flipped=flipped):
        image.paste(tile, corner)
    return image


def draw_arrow(image: Image.Image, move: chess.Move, fill: str, *, flipped: bool = False) -> None:
    """On a picture from `draw_board`."""
    square = image.width // 8
    (x0, y0), (x1, y1) = (_place(each, flipped) for each in (move.from_square, move.to_square))
    corner = (min(x0, x1) * square, min(y0, y1) * square)
    image.paste(fill, corner, _arrow(x1 - x0, y1 - y0, square))


@lru_cache(maxsize=128)
def _arrow(columns: int, rows: int, square: int) -> Image.Image:
    """A mask over the squares that the arrow spans. The pieces show through it."""
    size, length = 2 * square, math.hypot(columns, rows)
    mask = Image.new("L", ((abs(columns) + 1) * size, (abs(rows) + 1) * size))
    x, y = max(0, -columns) + 0.5, max(0, -rows) + 0.5
    across, down = columns / length, rows / length
    half = [(0.22, 0.1), (length - 0.5, 0.1), (length - 0.5, 0.27), (length - 0.05, 0)]
    outline = [*half, *((along, -aside) for along, aside in reversed(half))]
    points = [
        ((x + along * across - aside * down) * size, (y + along * down + aside * across) * size)
        for along, aside in outline
    ]
    ImageDraw.Draw(mask).polygon(points, ARROW_OPACITY)
    return mask.reduce(2)


def _place(square: chess.Square, flipped: bool) -> tuple[int, int]:
    file, rank = chess.square_file(square), chess.square_rank(square)
    return (7 - file, rank) if flipped else (file, 7 - rank)


def tiles(
    board: chess.Board, size: int, *, flipped: bool = False
) -> list[tuple[tuple[int, int], Image.Image]]:
    """Each square's corner and picture. Equal pictures are the same object."""
    last = board.peek() if board.move_stack else None
    moved = (last.from_square, last.to_square) if last else ()
    placed = []
    for square in chess.SQUARES:
        file, rank = chess.square_file(square), chess.square_rank(square)
        column, row = _place(square, flipped)
        piece = board.piece_at(square)
        labels = (chess.FILE_NAMES[file] * (row == 7), chess.RANK_NAMES[rank] * (column == 0))
        is_light = (file + rank) % 2 == 1
        tile = _tile(piece.symbol() if piece else "", size, is_light, square in moved, labels)
        placed.append(((column * size, row * size), tile))
    return placed


@lru_cache(maxsize=600)
def _tile(
    symbol: str, size: int, is_light: bool, moved: bool, labels: tuple[str, str]
) -> Image.Image:
    tile = Image.new("RGB", (size, size), SQUARES[is_light, moved])
    draw = ImageDraw.Draw(tile)
    if moved:
        draw.rectangle((0, 0, size - 1, size - 1), outline="#5c4a12", width=max(2, size // 28))
    font, ink = inter(max(11, size // 5), BOLD), "#7a5a3a" if is_light else "#f6ecd6"
    draw.text((size - 3, size - 3), labels[0], ink, font, anchor="rs")
    draw.text((3, 3), labels[1], ink, font, anchor="lt")
    if symbol:
        sprite = _sprite(symbol, size)
        tile.paste(sprite, mask=sprite)
    return tile


@lru_cache(maxsize=48)
def _sprite(symbol: str, size: int) -> Image.Image:
    sheet = _sheet()
    left = _PIECE_ORDER.index(symbol) * sheet.height
    piece = sheet.crop((left, 0, left + sheet.height, sheet.height))
    return piece.resize((size, size), Image.Resampling.LANCZOS).convert("RGBA")


@cache
def _sheet() -> Image.Image:
    with Image.open(_PIECES) as file:
        return file.copy()
