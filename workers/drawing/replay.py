"""A game as an animation, and as one large position. Neither knows who played."""

import io
from functools import cache, lru_cache

import chess
from PIL import Image, ImageDraw

from games.game import Game, move_label
from workers.drawing.board import draw_board, tiles
from workers.drawing.canvas import BACKGROUND, GOLD, MUTED, TEXT, Canvas
from workers.drawing.fonts import BOLD, inter

_SQUARE, _LARGE_SQUARE = 60, 96
_BAR = 46
# The final position stays for as long as this many plies.
_LAST_PAUSE = 5
_COLOURS = 64


def clocks_after(game: Game, plies: int) -> tuple[str, str]:
    """White's and Black's clocks as text; empty where unknown."""
    shown = []
    for side in (0, 1):
        own = (game.clocks or ())[side : max(plies, 2) : 2]
        seconds = next((each for each in reversed(own) if each is not None), None)
        shown.append("" if seconds is None else _clock(seconds))
    return shown[0], shown[1]


def draw_replay(game: Game, milliseconds_a_ply: int = 1000) -> bytes:
    """A GIF. Every frame is pasted together from pieces that already use one palette."""
    board, label = game.board(), "Start"
    frames = []
    indexed: dict[int, tuple[Image.Image, Image.Image]] = {}
    frame = Image.new("P", (8 * _SQUARE, 8 * _SQUARE + _BAR))
    frame.putpalette(_palette().getpalette() or [])
    on_board: dict[tuple[int, int], Image.Image] = {}
    for plies in range(len(game.moves) + 1):
        frame = frame.copy()
        for corner, tile in tiles(board, _SQUARE):
            if on_board.get(corner) is not tile:
                if id(tile) not in indexed:
                    indexed[id(tile)] = tile, _indexed(tile)
                frame.paste(indexed[id(tile)][1], corner)
                on_board[corner] = tile
        frame.paste(_indexed(_bar(label, clocks_after(game, plies), _SQUARE)), (0, 8 * _SQUARE))
        frames.append(frame)
        if plies < len(game.moves):
            move = chess.Move.from_uci(game.moves[plies])
            label = move_label(board, board.san(move))
            board.push(move)
    content = io.BytesIO()
    frames[0].save(
        content,
        "GIF",
        save_all=True,
        append_images=frames[1:],
        duration=[milliseconds_a_ply] * len(game.moves) + [_LAST_PAUSE * milliseconds_a_ply],
        loop=0,
        optimize=False,
    )
    return content.getvalue()


def draw_position(game: Game, plies: int, label: str, *, flipped: bool) -> bytes:
    bar = _bar(label, clocks_after(game, plies), _LARGE_SQUARE)
    canvas = Canvas(8 * _LARGE_SQUARE + bar.height, 8 * _LARGE_SQUARE)
    canvas.image.paste(draw_board(game.board(plies), _LARGE_SQUARE, flipped=flipped))
    canvas.image.paste(bar, (0, 8 * _LARGE_SQUARE))
    return canvas.png()


def _clock(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
    )


def _bar(label: str, clocks: tuple[str, str], square: int) -> Image.Image:
    scale = square / _SQUARE
    bar = Image.new("RGB", (8 * square, round(_BAR * scale)), BACKGROUND)
    size, edge, y = round(21 * scale), 10 * scale, 31 * scale
    draw = ImageDraw.Draw(bar)
    if clocks[0]:
        _write(draw, f"White {clocks[0]}", (edge, y), 0, size, TEXT)
    if clocks[1]:
        _write(draw, f"Black {clocks[1]}", (bar.width - edge, y), 1, size, MUTED)
    _write(draw, label, (bar.width / 2, y), 0.5, size, GOLD)
    return bar


def _write(
    draw: ImageDraw.ImageDraw,
    text: str,
    at: tuple[float, float],
    align: float,
    size: int,
    fill: str,
) -> None:
    """From cached letters: laying out three strings would take most of a frame's time."""
    letters = [_letter(each, size) for each in text]
    x = at[0] - align * sum(advance for _, advance in letters)
    for mask, advance in letters:
        draw.bitmap((round(x) - 2, round(at[1]) - size), mask, fill)
        x += advance


@lru_cache(maxsize=256)
def _letter(letter: str, size: int) -> tuple[Image.Image, float]:
    font, mask = inter(size, BOLD), Image.new("L", (size + 8, size * 4 // 3))
    ImageDraw.Draw(mask).text((2, size), letter, 255, font, anchor="ls")
    return mask, font.getlength(letter)


def _indexed(image: Image.Image) -> Image.Image:
    return image.quantize(palette=_palette(), dither=Image.Dither.NONE)


@cache
def _palette() -> Image.Image:
    sample = Image.new("RGB", (8 * _SQUARE, 16 * _SQUARE + 4 * _BAR))
    board = chess.Board()
    for row, uci in enumerate(("g1f3", "g8f6")):
        board.push_uci(uci)
        sample.paste(draw_board(board, _SQUARE), (0, row * 8 * _SQUARE))
    for row in range(4):
        sample.paste(_bar("88... Qxh8#", ("8:08", "8:08"), _SQUARE), (0, 16 * _SQUARE + row * _BAR))
    return sample.quantize(_COLOURS, Image.Quantize.FASTOCTREE)
