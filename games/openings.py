"""Names openings from the Open Chess Naming catalogue (Club d'Escacs Figueres, CC BY 4.0)."""

import csv
from functools import cache
from importlib.resources import files

import chess

from games.game import Game

_LONGEST_LINE = 30


def opening_name(game: Game) -> str | None:
    """The game's own name for it, else that of the last named position it reached."""
    if game.opening or not game.is_standard:
        return game.opening
    board, name = chess.Board(), None
    for uci in game.moves[:_LONGEST_LINE]:
        board.push(chess.Move.from_uci(uci))
        name = _names().get(f"{board.board_fen()} {'w' if board.turn else 'b'}", name)
    return name


@cache
def _names() -> dict[str, str]:
    # The package's own loader reads three tables, which takes several times as long.
    names: dict[str, str] = {}
    with (files("ocn") / "data" / "ocn-1.positions.tsv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            names.setdefault(" ".join(row["epd"].split()[:2]), row["canonical_name"])
    return names
