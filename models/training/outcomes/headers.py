"""Reads only the tags of games, which is all that results need and many times faster."""

import re
from collections.abc import Iterator
from pathlib import Path

from games.pgn import lines_of

# Classes, in the order of `Odds`.
OUTCOMES = {"1-0": 0, "1/2-1/2": 1, "0-1": 2}
_TAG = re.compile(r'\[(\w+) "(.*)"\]')


def headers(file: Path) -> Iterator[dict[str, str]]:
    """Each game's tags, by their names in lower case."""
    tags: dict[str, str] = {}
    with file.open("rb") as handle:
        for line in lines_of(handle):
            if tag := _TAG.match(line):
                tags[tag[1].lower()] = tag[2]
            elif tags and line.strip():
                yield tags
                tags = {}
    if tags:
        yield tags
