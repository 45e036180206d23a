"""Finds the games in a stream of lines, among chat, quoting and fences."""

import html
import re
from collections.abc import Iterable, Iterator

from games.errors import InputError, NothingFoundError
from games.pgn.decoding import MAX_GAME_CHARACTERS
from games.pgn.movetext import MOVE, NUMBER, Scoresheet, read_movetext

_QUOTES = "\"“”„«»″＂'‘’‚"
# A value may hold brackets, but never the start of another tag, which keeps searches linear.
_TAG = re.compile(
    rf"\[\s*([A-Za-z]\w{{0,40}})\s*\\?[{_QUOTES}]"
    rf"([^\[\]]{{0,600}}?|(?:[^\n\[]|\[(?!\s*\w+\s*\\?[{_QUOTES}](?!\s*\]))){{0,600}}?)"
    rf"\\?[{_QUOTES}]\s*\\?\]"
)
_BETWEEN_TAGS = re.compile(r"[\s\\`|*_]*")
_QUOTING = re.compile(r"^\s*(?:>\s*)+")
_ENTITY = re.compile(r"&(?:quot|nbsp|#\d{1,5});")
_ENDS_GAME = re.compile(r"(?:^|\s)(?:1-0|0-1|1/2-1/2|\*)$")
_INVISIBLE = dict.fromkeys(
    map(
        ord,
        "\0\x1a\xad\u061c\u200b\u200e\u200f\u2060\ufe0e\ufe0f\ufeff"
        "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069",
    )
)
_GAP = r"(?>(?:[\s,;*_`|!?]++|\{[^{}]{0,300}+\}|\([^()]{0,300}+\)|\$\d{1,3}){1,12})"
_UNTAGGED_START = re.compile(
    rf"(?:\{{\s*\[%[^{{}}]{{0,9000}}\}}\s*)?"
    rf"(?<![^\W_])(?<![./-])(?:{NUMBER}[\s*_]*{MOVE}|{MOVE}(?={_GAP}{MOVE}{_GAP}{MOVE}))"
    rf"|\A\s*{MOVE}(?=(?:{_GAP}{MOVE})?\s*\Z)"
)
_DAMAGED_MOVES = re.compile(
    r"(?:\S{0,4}[a-h]\d\S{0,2}\s+|\bN[a-h1-8]\s+|\b1\.\s*(?:\S+\s+){1,2})+$"
)
_LATER_MOVE = re.compile(r"(?!1\.)\d{1,3}\.")
_FEN = re.compile(r"(?:[pnbrqkPNBRQK1-8]{1,8}/){7}[pnbrqkPNBRQK1-8]{1,8}")


def scoresheets(lines: Iterable[str]) -> Iterator[Scoresheet]:
    """Each game as written, in order. Raises `InputError` if there is none."""
    found = False
    fragment: Scoresheet | None = None
    saw_text = saw_fen = False
    for passage in passages(lines):
        for sheet in _sheets_in(passage):
            # "I always open 1. e4" is chat when a real game stands beside it.
            if sheet.is_fragment:
                fragment = max(fragment or sheet, sheet, key=lambda each: len(each.moves))
            else:
                found = True
                yield sheet
        if not found:
            saw_text = saw_text or bool(passage.strip())
            saw_fen = saw_fen or bool(_FEN.search(passage))
    if found:
        return
    if fragment:
        yield fragment
    elif saw_fen:
        raise InputError("That is a position (FEN), not a game. Send the game's moves as PGN.")
    elif saw_text:
        raise NothingFoundError("I found no game in that. Send a Lichess link or the game's PGN.")
    else:
        raise NothingFoundError("That is empty. Send a Lichess link or the game's PGN.")


def passages(lines: Iterable[str]) -> Iterator[str]:
    """Cuts at sure ends of games, so that a damaged game cannot swallow the next."""
    held: list[str] = []
    size = 0
    has_moves = has_ended = False
    for raw in lines:
        line = _clean(raw)
        is_tag = bool(_TAG.match(line))
        # A "result" with the game's next move after it may be castling, mistyped.
        if (has_ended and not _LATER_MOVE.match(line)) or (
            is_tag and has_moves and (line.startswith("[Event ") or not _in_comment(held))
        ):
            yield "\n".join(held)
            held, size, has_moves = [], 0, False
        held.append(line)
        size += len(raw)
        if size > MAX_GAME_CHARACTERS:
            raise InputError(f"A game may take up {MAX_GAME_CHARACTERS:,} characters at most.")
        has_moves = has_moves or (not is_tag and line.startswith("1."))
        has_ended = bool(_ENDS_GAME.search(line[-9:])) and not _in_comment(held)
    yield "\n".join(held)


def _clean(line: str) -> str:
    if not line.isascii() or "\x1a" in line or "\0" in line:
        line = line.translate(_INVISIBLE).replace("\u2028", "\n").replace("\u2029", "\n")
    if "&" in line:
        line = _ENTITY.sub(lambda entity: html.unescape(entity[0]), line)
    return _QUOTING.sub("", line).strip()


def _in_comment(lines: list[str]) -> bool:
    """Whether a comment or side line is open. Looks back a bounded way to stay linear."""
    recent = "".join(line for line in lines[-50:] if not line.startswith('[Event "'))[-20000:]
    return recent.rfind("{") > recent.rfind("}") or recent.rfind("(") > recent.rfind(")")


def _sheets_in(passage: str) -> Iterator[Scoresheet]:
    position = 0
    tag = _TAG.search(passage)
    while position < len(passage):
        if tag and tag.start() < position:
            tag = _TAG.search(passage, position)
        chat_end = tag.start() if tag else len(passage)
        sheet = Scoresheet()
        if start := _UNTAGGED_START.search(passage, position, chat_end):
            # A mistyped first move must be refused, not taken for chat.
            damaged = _DAMAGED_MOVES.search(
                passage, max(position, start.start() - 30), start.start()
            )
            restarts = re.match(r"1\b", start[0])
            begin = damaged.start() if damaged and not restarts else start.start()
            if fen := _FEN.search(passage, position, begin):
                sheet.tags["fen"] = " ".join(passage[fen.start() : begin].split()[:6])
            position = max(read_movetext(sheet, passage, begin, chat_end), start.end())
        elif tag:
            position = _read_tags(sheet, passage, tag)
            position = read_movetext(sheet, passage, position, len(passage), stop_at=_TAG)
        else:
            return
        yield sheet


def _read_tags(sheet: Scoresheet, passage: str, first: re.Match[str]) -> int:
    tag: re.Match[str] | None = first
    position = first.start()
    while tag:
        name, value = tag[1].lower(), tag[2]
        if name in ("event", "white") and name in sheet.tags:
            break  # The next game's tags: this one has no moves.
        if value.startswith('"') and value.endswith('"'):
            value = value[1:-1]  # A spreadsheet doubles quotes.
        sheet.tags[name] = " ".join(value.replace('\\"', '"').replace("\\\\", "\\").split())
        position = tag.end()
        gap = _BETWEEN_TAGS.match(passage, position)
        tag = _TAG.match(passage, gap.end() if gap else position)
    return position
