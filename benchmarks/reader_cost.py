"""Searches for input whose cost grows faster than its size: `python -m benchmarks.reader_cost`.

Each shape is a start and a piece that repeats. It is read at two sizes, in CPU time. An argument
sets the smaller size.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from games.errors import InputError
from games.links import find_links
from games.pgn import read_games

_FACTOR = 8
_STARTS = ("", "1", "1. e4 e5 ", '[White "a"]\n1. e4 ', "1. e4 {", "1. e4 {[%eval", "[White ")
_PIECES = (
    *(" ", "\n", "1", "1 ", "1.", "1. ", ".", "e4", "e4 ", "1. e4 ", "1.e4e5", "1-0 ", "*", "* "),
    *("{", "}", "{}", "{0123456789}", "{ e4 e5 }\n", "(", "()", "(\n", ";", "; e4\n", "!", "+="),
    *("[", "[a ", '[a "', '[a "b"]', '[a "b"]\n', "[a ]", "[%", "{[%", "[%clk ", "[%evp 0,", '"'),
    *("a", "a ", "i ", "gg\n", "é", "> ", "<", "<br>", "\\n", "&#", "a.", "8/", "%20", "_", "x\n"),
    *("lichess.org/analysis/pgn/e4_", "https://", "chess.com/"),
    *("|", "1 |", "e4e5", "2. ", "\n1. ", "{0:01}", "{[%eval 1]}", "e4 -", "1. e4 e5 1-0\n"),
    *("e4,", "1,e4,e5\n", "e4;e5\n", 'e4,"', "e4 +0.3 ", "e2 - ", "N ", "e4-", "resigns ", "-- "),
    *("\n1\nBlunder. e4 was best.\n", "white ", "1. e4 3. e5\n2. ", "e4\t"),
)
_RICH_STARTS = ("{\\rtf1 ", "{\\rtf1 {\\fonttbl")
_RICH_PIECES = (
    *(
        "\\f0\\fcharset0 ",
        "\\f0",
        "{",
        "{\\field{\\*\\fldinst{",
        '{\\field{\\*\\fldinst{HYPERLINK "',
    ),
    *("\\'e9", "\\pict\\bin1", "\\u233?", "a"),
)


def _shapes() -> Iterator[tuple[str, str]]:
    yield from product(_STARTS, _PIECES)
    yield from product(_RICH_STARTS, _RICH_PIECES)


def _seconds(start: str, piece: str, size: int) -> float:
    text = start + piece * (size // len(piece))
    began = time.process_time()
    find_links(text)
    with suppress(InputError):
        for _ in read_games(text):
            pass
    return time.process_time() - began


def main(size: int = 10_000) -> None:
    rows = []
    for start, piece in _shapes():
        small, large = (_seconds(start, piece, each) for each in (size, size * _FACTOR))
        # Under a millisecond, a ratio is noise.
        rows.append((large / max(small, 0.001), large * 1e6 / (size * _FACTOR), start, piece))
    print(f"{len(rows)} shapes at {size:,} and {size * _FACTOR:,} characters")
    for title, column in (("steepest growth", 0), ("dearest", 1)):
        print(title)
        for growth, cost, start, piece in sorted(rows, key=lambda row: row[column])[:-6:-1]:
            print(f"  {growth:5.1f} times, {cost:5.1f} µs a character: {start!r} + {piece!r}…")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
