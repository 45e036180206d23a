"""What a command-line argument stands for."""

import errno
import os
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path

from games.errors import InputError
from games.example import EXAMPLE_PGN
from games.game import Game
from games.links import find_links
from games.names import NameSearch
from games.pgn import lines_of
from games.pgn.movetext import Scoresheet
from games.pgn.reader import game_from_sheet
from games.pgn.splitting import scoresheets, sheets_with_text

_SMALL_TEXT = 8000


def open_source(source: str) -> str | Iterator[str]:
    """A short text, which may be a link, or the lines of a long one."""
    if source == "example" and not Path(source).exists():
        return EXAMPLE_PGN
    if source != "-" and not os.path.exists(source):  # noqa: PTH110 - Path's raises for long text.
        is_a_path = re.fullmatch(r"[^\[\n]*\.(?:pgn|txt|zst)|\S*[/\\]\S*", source, re.I)
        if is_a_path and not (
            find_links(source) and re.search(r"://|lichess\.|chess\.", source, re.I)
        ):
            raise FileNotFoundError(errno.ENOENT, "there is no such file", source)
        return source
    lines, head, size = _lines(source), [], 0
    for line in lines:
        head.append(line)
        size += len(line)
        if size > _SMALL_TEXT:
            return chain(head, lines)
    return "".join(head)


def sheets_in(path: Path, with_text: bool = False) -> Iterator[Scoresheet]:
    return (sheets_with_text if with_text else scoresheets)(_lines(str(path)))


def games_in(path: Path, skipped: list[InputError], player: str | None = None) -> Iterator[Game]:
    """A file's readable games, or only one player's. The others' errors go into `skipped`."""
    search = None if player is None else NameSearch(player)
    for sheet in sheets_in(path):
        if not search or search.is_among(map(sheet.tags.get, ("white", "black"))):
            try:
                yield game_from_sheet(sheet)
            except InputError as error:
                skipped.append(InputError(str(error)))  # Without the traceback's frames.
    if search:
        search.check_found()


def _lines(source: str) -> Iterator[str]:
    with nullcontext(sys.stdin.buffer) if source == "-" else Path(source).open("rb") as file:
        yield from lines_of(file)
