"""Reads PGN as people paste it: bytes to lines, lines to scoresheets, scoresheets to games."""

import io
from collections.abc import Iterator
from typing import BinaryIO

from games.errors import InputError
from games.game import Game
from games.pgn.decoding import decode_lines, text_lines
from games.pgn.reader import game_from_sheet
from games.pgn.splitting import scoresheets


def read_games(source: str | bytes | BinaryIO) -> Iterator[Game | InputError]:
    """Every game in order, streamed. A bad game is yielded as its error, so the rest survive."""
    for sheet in scoresheets(lines_of(source)):
        try:
            yield game_from_sheet(sheet)
        except InputError as error:
            yield error


def read_game(source: str | bytes | BinaryIO) -> Game:
    """The first game."""
    game = next(read_games(source))
    if isinstance(game, InputError):
        raise game
    return game


def lines_of(source: str | bytes | BinaryIO) -> Iterator[str]:
    if isinstance(source, str):
        return text_lines(io.StringIO(source.encode(errors="replace").decode(), newline=None))
    return decode_lines(io.BytesIO(source) if isinstance(source, bytes) else source)
