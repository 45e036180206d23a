"""Rewrites a scoresheet that was kept in a spreadsheet or a Markdown table as PGN."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile, zip_longest

from games.pgn.last_words import BLACK, WHITE
from games.pgn.movetext import MOVE

Row = list[str]
_DELIMITERS = "\t;|,"
_MOST_COLUMNS = 40
_FIRST_MOVE_BY_A_DELIMITER = re.compile(
    r"[a-hA-H][34][!?\"' ]{0,6}[\t;|,]|[\t;|,][\"' ]{0,3}(?:\w{0,3}[- x]{0,3})[a-h][34]"
)
# A slash command joins the lines.
_JOINED_ROW = re.compile(rf'(?<![,;]) (?="?\d{{1,3}}\.?"?[,;]"?{MOVE})')
_MARKED = rf"{MOVE}[+#!?]{{0,3}}(?: ?e\.?p)?[.;]?"
_MOVES = re.compile(rf"(?:\d{{1,3}}\.{{1,3}} ?)?{_MARKED}(?: (?:[-x] )?{_MARKED})?")
_NUMBER = re.compile(r"(\d{1,4})(?:[.,]0+|\.{1,3}|\))?")
_TIME = re.compile(r"(?:\d\d?:)?\d{1,3}:\d\d(?:\.\d+)?")
_SIDE = re.compile(rf"\b(?:({WHITE})|{BLACK})\b", re.I)
_NOT_PLAYED = re.compile(r"best|better|alt|engine|suggest|comment|note|^from|^to\b", re.I)
_TAGS = re.compile(r"(?:white|black)(?:elo|rating)?|event|site|date|round|result|timecontrol|fen")


@dataclass
class _Block:
    """The columns of one run of moves. A paper scoresheet has two or three side by side."""

    number: int | None = None
    moves: list[int] = field(default_factory=list)
    times: list[int] = field(default_factory=list)


def untabled(passage: str) -> str:
    """The passage itself, if it is no table or its columns cannot be told apart."""
    if not _FIRST_MOVE_BY_A_DELIMITER.search(passage):
        return passage
    lines = (passage if "\n" in passage else _JOINED_ROW.sub("\n", passage)).split("\n")
    for delimiter in _DELIMITERS:
        if sum(delimiter in line for line in lines) > 1 and (pgn := _as_pgn(lines, delimiter)):
            return pgn
    return passage


def _as_pgn(lines: Sequence[str], delimiter: str) -> str | None:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        read = [([_cell(each) for each in row], reader.line_num) for row in reader]
    except csv.Error:
        return None
    read = [(row, end) for row, end in read if any(cell.strip("-: ") for cell in row)]
    rows = [row for row, _ in read]
    top = next((at for at, row in enumerate(rows) if row[1:] and _has_a_move(row)), None)
    if top is None:
        return None
    header = rows[top - 1] if top else []
    body = list(takewhile(lambda row: row == header or _is_of_the_game(row), rows[top:]))
    bottom, body = top + len(body), [row for row in body if row != header]
    if len(body) == 2 and all(_SIDE.fullmatch(row[0]) for row in body):  # A row for each side.
        header, *body = map(list, zip_longest(*body, fillvalue=""))
    # Spoiler bars and a stray comma make cells too, but not in every row.
    is_ragged = len({len(row) for row in body}) > 1
    if len(body) < 2 or min(map(len, body[:-1])) < 2 or (delimiter == "|" and is_ragged):
        return None
    header, body = _with_squares_joined(header, body)
    blocks = _blocks(header, body)
    if not blocks:
        return None

    def around(start: int, stop: int) -> Iterator[str]:
        for at in range(start, stop):
            if not _tag(rows[at]):
                written = " ".join(lines[read[at - 1][1] if at else 0 : read[at][1]])
                yield written if "[" in written or delimiter not in written else " ".join(rows[at])

    tags = [tag for row in (*rows[:top], *rows[bottom:]) if (tag := _tag(row))]
    moves = [line for block in blocks for line in _lines(block, body)]
    moves += _results(tags, header, body)
    above = list(around(0, top))
    pgn_tags = [line for line in above if line.startswith("[")]
    chat = [line for line in above if not line.startswith("[")]
    named = [f'[{name} "{value}"]' for name, value in tags]
    return "\n".join([*chat, *pgn_tags, *named, *moves, *around(bottom, len(rows))])


def _cell(text: str) -> str:
    """A spreadsheet needs '0-0 or ="0-0", or it takes castling for a sum."""
    return " ".join(text.split()).removeprefix('="').strip("'\"“”`")


def _with_squares_joined(header: Row, body: list[Row]) -> tuple[Row, list[Row]]:
    """Columns headed From and To make one of moves, unless another column has them."""
    names = [name.lower() for name in header]
    pairs = [at for at, pair in enumerate(pairwise(names)) if pair == ("from", "to")]
    squares = {*pairs, *(at + 1 for at in pairs)}
    if not pairs or _has_a_move([cell for at, cell in enumerate(body[0]) if at not in squares]):
        return header, body

    def joined(row: Row) -> Row:
        cells = (cell + _at(row, at + 1) * (at in pairs) for at, cell in enumerate(row))
        return [cell for at, cell in enumerate(cells) if at - 1 not in pairs]

    header = ["Played" if name.lower() == "fromto" else name for name in joined(header)]
    return header, list(map(joined, body))


def _has_a_move(row: Row) -> bool:
    return any(map(_MOVES.fullmatch, row))


def _is_of_the_game(row: Row) -> bool:
    return _has_a_move(row) or bool(_NUMBER.fullmatch(next(filter(None, row))))


def _tag(row: Row) -> tuple[str, str] | None:
    cells = [cell for cell in row if cell]
    name = re.sub(r"[\s_:]", "", cells[0]).lower()
    is_tag = len(cells) == 2 and _TAGS.fullmatch(name) and not _SIDE.fullmatch(cells[1])
    return (name, cells[1].replace('"', "'")) if is_tag else None


def _results(tags: Sequence[tuple[str, str]], header: Row, body: Sequence[Row]) -> list[str]:
    columns = [at for at, name in enumerate(header) if name.lower() == "result"]
    cells = [_at(row, column) for column in columns for row in body]
    stated = [value for name, value in tags if name == "result"] + cells
    known = {each for each in stated if re.fullmatch(r"1-0|0-1|1/2-1/2|½-½", each)}
    return list(known) if len(known) == 1 else []


def _blocks(header: Row, body: Sequence[Row]) -> list[_Block]:
    width = max(map(len, body))
    if width > _MOST_COLUMNS:
        return []
    blocks, has_other_columns = [_Block()], False
    has_san = any(
        _MOVES.fullmatch(cell) and "uci" not in _at(header, column).lower()
        for column, cell in enumerate(body[0])
    )
    for column in range(width):
        cells = [cell for row in body if (cell := _at(row, column))]
        name = _at(header, column)
        is_a_repeat = "uci" in name.lower() and has_san
        is_played = not (_NOT_PLAYED.search(name) or is_a_repeat)
        if _counts_up(cells) and len(blocks[-1].moves) != 1:
            blocks.append(_Block(column))
        elif is_played and _mostly(_MOVES, cells):
            blocks[-1].moves.append(column)
        elif _mostly(_TIME, cells):
            blocks[-1].times.append(column)
        elif cells:
            has_other_columns = True
            # What is left out must not be moves, unless the header says that they were not played.
            if is_played and any(map(_MOVES.fullmatch, cells)):
                return []
    blocks = [block for block in blocks if block.moves]
    if not blocks or any(len(block.moves) > 2 for block in blocks):
        return []
    has_header = len(header) > 1 and not _has_a_move(header)
    is_numbered = blocks[0].number is not None or _at(body[0], blocks[0].moves[0]).startswith("1.")
    if has_other_columns and not (is_numbered or has_header):
        return []
    for block in blocks:
        sides = [_SIDE.search(_at(header, column)) for column in block.moves]
        if [side and bool(side[1]) for side in sides] == [False, True]:  # Black's comes first.
            block.moves.reverse()
            block.times.reverse()
    return blocks


def _counts_up(cells: Sequence[str]) -> bool:
    numbers = [int(found[1]) for cell in cells if (found := _NUMBER.fullmatch(cell))]
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    is_steady = sum(step in (0, 1) for step in steps) >= 0.8 * len(steps)
    return bool(cells) and len(numbers) == len(cells) and is_steady and (1 in steps or not steps)


def _mostly(pattern: re.Pattern[str], cells: Sequence[str]) -> bool:
    return bool(cells) and 2 * sum(1 for each in cells if pattern.fullmatch(each)) >= len(cells)


def _lines(block: _Block, body: Sequence[Row]) -> Iterator[str]:
    """A gap is written as a null move, so that it is refused unless it ends the game."""
    previous = None
    times = block.times if len(block.times) == len(block.moves) else []
    for row in body:
        moves = [_at(row, column) for column in block.moves]
        number = _NUMBER.fullmatch(_at(row, block.number))
        if not any(moves):
            continue
        is_a_second_row = number is not None and number[1] == previous
        previous = number and number[1]
        words = [f"{number[1]}."] if number and not is_a_second_row else []
        for move, column in zip_longest(moves, times):
            is_missing = not number or (not words[1:] and not is_a_second_row)
            words.append(move or ("--" if is_missing else ""))
            words += [f"{{{time}}}"] if move and (time := _at(row, column)) else []
        yield " ".join(words)


def _at(row: Row, column: int | None) -> str:
    return row[column] if column is not None and column < len(row) else ""
