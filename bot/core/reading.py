"""What a file or a text holds. These run in a reader process, so their imports stay light."""

import io
import re
from collections.abc import Sequence
from itertools import islice

from games.errors import InputError, NothingFoundError
from games.example import EXAMPLE_PGN
from games.links import ChesscomGame, GameLink, NotAGame, find_links
from games.pgn import lines_of, read_game
from games.pgn.decoding import decode_lines
from games.pgn.movetext import Scoresheet
from games.pgn.reader import IN_PROGRESS
from games.pgn.splitting import scoresheets

MAX_FILE_BYTES = 2 * 2**20
MAX_UNPACKED_BYTES = 8 * 2**20
MAX_GAMES = 500
MAX_LINK_TEXT = 8000


def unpack(data: bytes) -> str:
    """The text of a file that someone sent."""
    check_size(len(data))
    return "".join(decode_lines(io.BytesIO(data), MAX_UNPACKED_BYTES))


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"That file is over the limit of {MAX_FILE_BYTES // 2**20} MB.")


def candidates_in(text: str, own_host: str | None) -> Sequence[Scoresheet | GameLink]:
    """Tagged PGN wins over the links inside it; a Lichess link wins over moves quoted beside it."""
    links = (
        find_links(re.sub(r"\{[^{}]*\}", " ", text), own_host) if len(text) < MAX_LINK_TEXT else []
    )
    games = [link for link in links if not isinstance(link, NotAGame)][:10]
    try:
        sheets = list(islice(scoresheets(lines_of(text)), MAX_GAMES + 1))
    except InputError:
        if not links:
            raise
        sheets = []
    if len(sheets) > MAX_GAMES:
        raise InputError(
            f"That holds over {MAX_GAMES} games, the limit. Send only the one you mean."
        )
    if any(sheet.tags for sheet in sheets):
        return sheets
    has_moves = any(not sheet.is_fragment for sheet in sheets)
    if games and not (has_moves and isinstance(games[0], ChesscomGame)):
        return games
    if games and any(sheet.result in (None, "*") for sheet in sheets):
        raise InputError(IN_PROGRESS)
    if sheets and (has_moves or not links):
        return sheets
    others = [link for link in links if isinstance(link, NotAGame)]
    raise NothingFoundError(
        max(others, key=lambda link: (link.shows_a_game, bool(link.site))).refusal
    )


def warm_up() -> None:
    read_game(unpack(EXAMPLE_PGN.encode()))
