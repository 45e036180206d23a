"""Seeded samples, and the rows of a table of shares."""

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TypeVar

from bot.terminal.sources import sheets_in
from games.errors import InputError
from games.game import Game
from games.pgn.movetext import Scoresheet
from games.pgn.reader import game_from_sheet

_T = TypeVar("_T")
HEADING = "| measure | share | of |\n| --- | --- | --- |"
_SHORTEST = 12


def shuffled(items: Iterable[_T]) -> list[_T]:
    order = list(items)
    random.Random(1).shuffle(order)
    return order


def readable(sheets: Iterable[Scoresheet]) -> Iterator[Game]:
    for sheet in sheets:
        with suppress(InputError):
            game = game_from_sheet(sheet)
            if game.is_standard and len(game.moves) >= _SHORTEST:
                yield game


def some_games(file: Path, count: int) -> list[Game]:
    return list(islice(readable(shuffled(sheets_in(file))), count))


def row(name: str, results: Sequence[bool]) -> str:
    return f"| {name} | {sum(results) / max(len(results), 1):.1%} | {len(results)} |"
