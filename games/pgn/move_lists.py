"""Mends lists of moves as people type them, or copy them from a page, into plain movetext.

Each habit is mended only where the text shows that it is one. A lone oddity is left to be refused.
"""

import re
from collections.abc import Callable

from games.pgn.last_words import LAST_WORDS, NAMED_LAST_WORDS
from games.pgn.movetext import DASH, EVAL

_HABIT = 3
_SQUARE = r"[a-hA-H][1-8]"
_PIECE = r"(?:[^\W\d_]{1,2}|[♔-♟])"
_CASTLING = rf"[Oo0]{DASH}[Oo0](?:{DASH}[Oo0])?"
_SHORT = rf"(?:{_PIECE}?[a-h1-8]?[xX]?{_SQUARE}(?:=?[QRBN])?|{_CASTLING})[+#]?[!?]{{0,2}}"
_MOVE_END = rf"(?:{_SQUARE}(?:=?[QRBN])?|{DASH}[Oo0])[+#]??[!?]{{0,2}}"
_COMMENT_OR_TAG = re.compile(r"(\{[^{}]*+\}|\[[^\[\]]*+\])")

_FIGURE = (
    rf"(?:(?:[-−+±] ?)?(?:\d{{1,2}}[.,]\d{{1,3}}(?:/\d\d?)?|\d{{1,4}} ?cp)|[-−+]\.\d\d?|{EVAL}|0"
    r"|\d\d?(?:\.\d)?%|[Mm]ate in \d\d?)(?: d\d\d)?"
)
_NAMED_FIGURE = rf"(?:(?i:eval(?:uation)?|score):? ?|= ?)?{_FIGURE}"
_ANY_EVAL = rf"(?:{_NAMED_FIGURE}|[(<]{_NAMED_FIGURE}[)>])"
# A list copied without its spaces: 1e4+0.3c5-0.12Nf3.
_GLUED_EVAL = re.compile(rf"({_MOVE_END})(?:[-−+]\d\d?\.\d|0\.0|#-?\d(?!\.))(?=\d*[^\W\d]|\s*\Z)")
_EVAL_AFTER_A_MOVE = re.compile(
    rf"({_MOVE_END})(?::?(?:[\s,;|]{{1,9}}{_ANY_EVAL}){{1,2}}|(?=[-−+#]){EVAL})"
    rf"(?![^\s,;|])(?!\ ?{DASH}\ \d);?"
)
# A whole number is an eval only where the list's own numbers count on without it.
_WHOLE = rf"\s{{1,9}}(?:{_ANY_EVAL}|[-−+]?\d{{1,4}})(?!\S)(?!\ ?{DASH}\ \d)"
_LAST_IN_A_ROW = rf"(?:{_WHOLE}(?!\s{{1,9}}{_SHORT}(?!\S)))"
_ROW_WITH_EVALS = re.compile(
    rf"(?<!\S)(\d{{1,3}}(?:\.\s*|\s+){_SHORT})(?!\S)(?:{_WHOLE})?"
    rf"(?:(\s{{1,9}}{_SHORT})(?!\S){_LAST_IN_A_ROW}{{0,2}})?"
)
_FIRST_ROWS_WITH_EVALS = re.compile(
    r"(?<!\S)"
    + "".join(
        rf"{number}(?:\.\s*|\s+){_SHORT}(?:{_WHOLE})?\s+{_SHORT}(?:{_WHOLE}){{1,2}}\s+"
        for number in (1, 2)
    )
    + r"3\b"
)
_EVAL_BEFORE_A_MOVE = re.compile(rf"(?<!\S){_FIGURE}\s{{1,9}}(?={_SHORT}(?!\S))")
_FIRST_EVAL_LEADS = re.compile(rf"^1\.?\s{{1,9}}{_FIGURE}\s{{1,9}}{_SHORT}\s", re.M)
_MOVE_LABEL = re.compile(rf"^(?i:move) (?=\d{{1,3}}[.:)]? {{1,3}}{_SHORT}(?!\w))", re.M)
_SIDE_LABEL = re.compile(rf"(?<![^\s.])(?:(?i:white|black):?|[WB]:) {{1,3}}(?={_SHORT}(?!\w))")
# Lichess's list: a verdict, its side line, and then the next move's number alone on a line.
_VERDICT = re.compile(
    r"^(?:Inaccuracy|Mistake|Blunder|Checkmate is now unavoidable|Lost forced checkmate sequence"
    r"|Not the best checkmate sequence)\. \S+ was best\.\n?"
    r"(?:\d+ ?[.…].*\n?(?:(?!\d+$|1-0|0-1|½).+\n?)*)?",
    re.M,
)
_GRADE = re.compile(
    rf"({_MOVE_END})\s{{1,9}}(?i:book|best|excellent|good|great|brilliant|forced|inaccuracy|mistake"
    r"|blunder|miss)(?: move)?(?![^\s,;|])"
)

_TO = rf"(?:\ {{0,3}}(?:{DASH}?>|[xX×:→]|{DASH})\ {{0,3}}|\ (?:to|takes)\ )"
_ANY_MOVE = re.compile(rf"(?<!\w)(?={_PIECE}? ?{_SQUARE})")
_MOVE_ONE = re.compile(rf"(?<![\w.])1[\s.):-]{{1,4}}(?={_PIECE}? ?{_SQUARE})")
_LONG_FIRST_MOVE = re.compile(
    rf"{_PIECE}?(?:([a-h])2(?=\D{{1,7}}\1[34])|[bg]1(?=\D{{1,7}}[acfh]3))"
    rf"(?:{_TO}|(?P<gap> )){_SQUARE}",
    re.I,
)
# From a set-up position, only two moves in a row show it.
_LONG_PAIR = re.compile(rf"\d\. ?(?:{_PIECE}?{_SQUARE}{_TO}{_SQUARE}\S{{0,3}}\s+){{2}}")
_LONG_MOVE = re.compile(rf"({_SQUARE}){_TO}?({_SQUARE})")
_LONG_MOVE_WITH_A_GAP = re.compile(rf"({_SQUARE})(?:{_TO}|\ )?({_SQUARE})")
_SPACED_CAPTURE = re.compile(rf"(?<!\w)((?:{_PIECE}|{_PIECE}?{_SQUARE})) [xX×] (?={_SQUARE})")
_SPACED_PIECE = rf"([KQRBN♔-♞]) (?=[a-h]?x?{_SQUARE})"
_NUMBERED_SPACED_PIECE = re.compile(rf"(\d\.{{1,3}} ?){_SPACED_PIECE}")
_ANY_SPACED_PIECE = re.compile(rf"(?<![^\s.])(){_SPACED_PIECE}")
_PIECE_MOVE = re.compile(rf"[KQRBN♔-♞]x?{_SQUARE}")
_SPACED_CASTLING = re.compile(rf"(?<![^\s.])[O0](?: {DASH} [O0]){{1,2}}(?![^\s+#!?,])")
_DASH_AFTER_A_MOVE = re.compile(
    rf"({_MOVE_END})(?:[ \t]{{1,20}}(?:(?:---?|:)(?= +[^\W\d])|{DASH})|{DASH}(?=[ \t]))"
    r"(?=\s|[^\W\d])"
)
_DASH_BEFORE_LAST_WORDS = re.compile(
    rf"({_MOVE_END})[ \t]{{0,20}}(?:{DASH}|:)[ \t]{{0,20}}(?={LAST_WORDS}|{NAMED_LAST_WORDS})"
)
_SPACED_FIRST_PAIR = re.compile(rf"{_PIECE}?[a-h][34] {DASH} {_PIECE}?[a-h][56]")
_JOINED_FIRST_PAIR = re.compile(rf"{_PIECE}?[a-h][34](?:{DASH}|/){_PIECE}?[a-h][56]")
# Five O's in a row could be either side's long castling.
_JOINED_PAIR = re.compile(
    rf"(?<![\w-])(?!(?:[Oo0]{DASH}){{4}}[Oo0](?!{DASH}|/))"
    rf"({_SHORT})(?:{DASH}|/)({_SHORT})(?![\w-])"
)
_FIRST_OF_COLUMNS = re.compile(r"^1\.?[ \t]+\S.*\n+2\b", re.M)
_NUMBER_IN_A_ROW = re.compile(r"(?<!\S)(\d{1,3})(?:\.|(?=\s))")


def mended(passage: str) -> str:
    if (
        "[%clk " in passage or "[%eval " in passage
    ):  # A program wrote it, and there may be millions.
        return passage
    text = _Movetext(passage.replace("\xa0", " "))
    if text.count(_VERDICT) and re.search(r"^1$", passage, re.M):
        text.replace(_VERDICT, "")
    for label in (_SIDE_LABEL, _MOVE_LABEL):
        if text.count(label) >= 2 * _HABIT:  # Chat has a few of these.
            text.replace(label, "")
    if text.count(_FIRST_EVAL_LEADS):
        text.replace(_EVAL_BEFORE_A_MOVE, "")
    if text.count(_FIRST_ROWS_WITH_EVALS):
        text.replace(_ROW_WITH_EVALS, r"\1\2")
    for aside in (_GRADE, _EVAL_AFTER_A_MOVE, _GRADE, _GLUED_EVAL):
        if text.count(aside) >= _HABIT:
            text.replace(aside, r"\1")
    _join_split_moves(text)
    _part_the_sides(text)
    return _columns_in_order(str(text))


class _Movetext:
    """A passage whose comments and tags stay as they are."""

    def __init__(self, passage: str) -> None:
        self._parts = _COMMENT_OR_TAG.split(passage)

    def __str__(self) -> str:
        return "".join(self._parts)

    def starts_with(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """At its first move."""
        text = "\0".join(self._parts[::2])
        start = _MOVE_ONE.search(text) or _ANY_MOVE.search(text)
        return start and pattern.match(text, start.end())

    def count(self, pattern: re.Pattern[str]) -> int:
        return len(pattern.findall("\0".join(self._parts[::2])))

    def replace(self, pattern: re.Pattern[str], by: str | Callable[[re.Match[str]], str]) -> None:
        self._parts[::2] = pattern.sub(by, "\0".join(self._parts[::2])).split("\0")


def _join_split_moves(text: _Movetext) -> None:
    """`e2 - e4`, `N x d4` and `N f3`. No game starts with a move to e2, so that is its origin."""
    is_habit = text.count(_ANY_SPACED_PIECE) > max(1, text.count(_PIECE_MOVE))
    text.replace(_ANY_SPACED_PIECE if is_habit else _NUMBERED_SPACED_PIECE, r"\1\2")
    text.replace(_SPACED_CAPTURE, r"\1x")
    text.replace(_SPACED_CASTLING, lambda castling: castling[0].replace(" ", ""))
    first = text.starts_with(_LONG_FIRST_MOVE)
    if first or ("[FEN " in str(text) and text.count(_LONG_PAIR)):
        text.replace(_LONG_MOVE_WITH_A_GAP if first and first["gap"] else _LONG_MOVE, r"\1-\2")


def _part_the_sides(text: _Movetext) -> None:
    """`1. e4 - c5` and `1. e4-c5`. A single dash may stand for a move that is missing."""
    text.replace(_DASH_BEFORE_LAST_WORDS, r"\1 ")
    if text.starts_with(_JOINED_FIRST_PAIR):
        text.replace(_JOINED_PAIR, r"\1 \2")
    if text.count(_DASH_AFTER_A_MOVE) >= _HABIT or text.starts_with(_SPACED_FIRST_PAIR):
        text.replace(_DASH_AFTER_A_MOVE, r"\1 ")


def _columns_in_order(passage: str) -> str:
    """A paper scoresheet has moves 1 and 21 on its first line."""
    first = _FIRST_OF_COLUMNS.search(passage)
    if not first:
        return passage
    lines = [line for line in passage[first.start() :].split("\n") if line]
    tops = [int(number) for number in _NUMBER_IN_A_ROW.findall(lines[0])][:6]
    height = tops[1] - 1 if tops[1:] else 0
    if not 1 < height <= len(lines) or tops != [1 + height * each for each in range(len(tops))]:
        return passage
    columns: list[list[str]] = [[] for _ in tops]
    for row, line in enumerate(lines[:height]):
        for top, column in reversed(list(zip(tops, columns, strict=True))[1:]):
            if number := re.search(rf"\s{top + row}(?:\.|\s|$)", line):
                line, cell = line[: number.start()], line[number.start() :]
                column.append(cell if line and cell.strip(" \t0123456789.") else "")
        columns[0].append(line)
    ordered = [cell for column in columns for cell in column]
    return passage[: first.start()] + "\n".join([*ordered, *lines[height:]])
