"""Names openings as Lichess does, from its chess-openings table (CC0).

To renew `openings.tsv` from a copy of that table: `python -m games.openings [a-e].tsv`.
"""

import csv
import sys
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path

import chess

from games.game import Game

_LONGEST_LINE = 40
_TABLE = "openings.tsv"


def opening_name(game: Game) -> str | None:
    """The game's own name for it, else that of the last named position it reached."""
    if game.opening or not game.is_standard:
        return game.opening
    return _last_named(game.moves[:_LONGEST_LINE])[1]


def book_plies(game: Game) -> int:
    """How many plies led to the last named position that the game reached."""
    return _last_named(game.moves[:_LONGEST_LINE])[0] if game.is_standard else 0


def is_named(board: chess.Board) -> bool:
    return _key(board) in _names()


@lru_cache(maxsize=16)
def _last_named(moves: tuple[str, ...]) -> tuple[int, str | None]:
    board = chess.Board()
    last: tuple[int, str | None] = (0, None)
    for plies, uci in enumerate(moves, 1):
        board.push(chess.Move.from_uci(uci))
        if name := _names().get(_key(board)):
            last = (plies, name)
    return last


def _key(board: chess.Board) -> str:
    return f"{board.board_fen()} {'w' if board.turn else 'b'}"


@cache
def _names() -> dict[str, str]:
    rows = (files("games") / _TABLE).read_text(encoding="utf-8").splitlines()
    return dict(row.split("\t") for row in rows)


def _renew(sources: Iterable[Path]) -> None:
    """The table is kept by position, because playing its lines takes a second."""
    names: dict[str, str] = {}
    for source in sources:
        for row in csv.DictReader(source.read_text(encoding="utf-8").splitlines(), delimiter="\t"):
            board = chess.Board()
            for word in row["pgn"].split():
                if not word.endswith("."):
                    board.push_san(word)
            names.setdefault(_key(board), row["name"])
    if not names:
        sys.exit(__doc__)
    rows = "".join(f"{position}\t{name}\n" for position, name in names.items())
    Path(__file__).with_name(_TABLE).write_text(rows, encoding="utf-8")


if __name__ == "__main__":
    _renew(map(Path, sys.argv[1:]))
