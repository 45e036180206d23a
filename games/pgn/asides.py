"""What stands between a game's moves: marks, comments and side lines, each as standard PGN."""

import re
from collections.abc import Iterator

import chess

from games.pgn.movetext import TOKEN, Scoresheet, tidy
from games.pgn.notation import english_letters

# By ply; the first list precedes the first move. Each starts with $, { or (.
Asides = list[list[str]]
_SIGNS = {
    1: "!", 2: "?", 3: "!! ‼", 4: "?? ⁇", 5: "!? ⁉", 6: "?! ⁈", 7: "□", 10: "=", 13: "∞ ~",
    14: "⩲ += +/= ²", 15: "⩱ =+ =/+ ³", 16: "± +/-", 17: "∓ -/+ µ", 18: "+- +--", 19: "-+ --+",
    146: "N TN",
}  # fmt: skip
_NAGS = {sign: nag for nag, signs in _SIGNS.items() for sign in signs.split()}
_DASHES = str.maketrans("–—−", "---")
_MARKS_ON_A_MOVE = re.compile(
    r"([!?]{1,2}|[‼⁇⁈⁉]|)[+#]?(\+/?[-=]|[-=]/?\+|[⩲⩱±∓∞²³µ□]|(?<=[!?2-7])N|)$"
)
_SAYS_NOTHING = re.compile(r"e\.?\s?p\.?|[.…]+|[+#/\\|]|\+\+|ch")
_PIECE_IN_A_LINE = re.compile(
    r"\{[^}]*\}|(?<!\w)([^\W\da-h]{1,2}?|[♔-♟])(?=[a-h1-8]?[-x:]?[a-h][1-8])"
    r"|(?<=[18]=)(\w|[♔-♟])"
)
_FIGURINES = dict(zip("♔♕♖♗♘♚♛♜♝♞", "KQRBNKQRBN", strict=True)) | {"♙": "", "♟": ""}
_TIMES = re.compile(r"\[%(?:clk|emt|eval)[^\]]*\]")


def asides_of(sheet: Scoresheet, start: chess.Board) -> Asides:
    """Side lines are not played, so one with a slip in it is kept too."""
    asides: Asides = [[] for _ in range(len(sheet.moves) + 1)]
    letters = english_letters(start, sheet.moves) | _FIGURINES
    ply, is_past_the_end = 0, False
    for kind, text in _tokens(sheet.movetext):
        if kind in ("move", "word"):
            if ply == len(sheet.moves):
                is_past_the_end = True  # As a last null move is.
            elif sheet.moves[ply] in (text, tidy(text)):
                ply += 1
                marks = _MARKS_ON_A_MOVE.search(text.translate(_DASHES))
                asides[ply] += [
                    f"${_NAGS[each]}" for each in (marks.groups() if marks else ()) if each in _NAGS
                ]
        elif is_past_the_end and kind in ("comment", "line"):
            asides[ply] += _comment(_TIMES.sub("", text))
        elif kind == "line" and ply:
            asides[ply].append(_in_english(text, letters))
        elif kind == "ignored":
            asides[ply] += _mark(text, letters)
        elif kind in ("comment", "command", "remark", "eval", "line"):
            asides[ply] += _comment(text)
    return asides


def _tokens(movetext: str) -> Iterator[tuple[str, str]]:
    """A whole side line is one, of the kind "line"."""
    depth = opened = 0
    for token in TOKEN.finditer(movetext):
        kind = token.lastgroup
        if kind == "open":
            opened = opened if depth else token.start(kind)
            depth += 1
        elif kind == "close" and depth:
            depth -= 1
            if not depth:
                yield "line", movetext[opened : token.end()]
        elif kind and not depth:
            yield kind, token[kind]


def _comment(text: str) -> list[str]:
    """Only a comment in braces cannot hold them."""
    return [f"{{{text.replace('}', ')')}}}"] if text.strip() else []


def _mark(text: str, letters: dict[str, str]) -> list[str]:
    if text.startswith("$"):
        return [text]
    if nag := _NAGS.get(text.translate(_DASHES)):
        return [f"${nag}"]
    if re.match(r"\[\d", text):
        return [_in_english(f"({text[1:-1]})", letters)]
    return [] if _SAYS_NOTHING.fullmatch(text) else _comment(text)


def _in_english(line: str, letters: dict[str, str]) -> str:
    return _PIECE_IN_A_LINE.sub(lambda found: letters.get(found[0], found[0]), line)
