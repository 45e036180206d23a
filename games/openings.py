"""Names openings from the Open Chess Naming catalogue (Club d'Escacs Figueres, CC BY 4.0)."""

import csv
from functools import cache, lru_cache
from importlib.resources import files

import chess

from games.game import Game

_LONGEST_LINE = 30


def opening_name(game: Game) -> str | None:
    """The game's own name for it, else that of the last named position it reached."""
    if game.opening or not game.is_standard:
        return game.opening
    return _last_named(game.moves[:_LONGEST_LINE])[1]


def book_plies(game: Game) -> int:
    """How many plies led to the last named position that the game reached."""
    return _last_named(game.moves[:_LONGEST_LINE])[0] if game.is_standard else 0


@lru_cache(maxsize=16)
def _last_named(moves: tuple[str, ...]) -> tuple[int, str | None]:
    board = chess.Board()
    last: tuple[int, str | None] = (0, None)
    for plies, uci in enumerate(moves, 1):
        board.push(chess.Move.from_uci(uci))
        if name := _names().get(f"{board.board_fen()} {'w' if board.turn else 'b'}"):
            last = (plies, name)
    return last


@cache
def _names() -> dict[str, str]:
    # The package's own loader reads three tables, which takes several times as long.
    names: dict[str, str] = {}
    with (files("ocn") / "data" / "ocn-1.positions.tsv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            names.setdefault(" ".join(row["epd"].split()[:2]), row["canonical_name"])
    return names
