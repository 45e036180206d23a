"""Finds the games in a stream of lines, among chat, quoting and fences."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

from games.errors import InputError, NothingFoundError
from games.pgn.decoding import MAX_GAME_CHARACTERS
from games.pgn.false_ends import with_ends_checked
from games.pgn.move_lists import mended
from games.pgn.movetext import MOVE, NUMBER, Scoresheet, read_movetext
from games.pgn.tables import untabled
from games.pgn.unwrapping import plain_lines, respaced

_QUOTES = "\"“”„«»″＂'‘’‚"
_NAME = r"(Time Control|(?:White|Black) (?:Elo|Rating|Title)|[A-Za-z][\w+#-]{0,40}+)"
# A value may hold brackets, but never the start of another tag, which keeps searches linear.
_TAG = re.compile(
    rf"\[\s*{_NAME}\s*+[:=]?\s*+\\?[{_QUOTES}]"
    rf"([^\[\]]{{0,600}}?|(?:[^\n\[]|\[(?!\s*[\w-]+\s*\\?[{_QUOTES}](?!\s*\]))){{0,600}}?)"
    rf"\\?[{_QUOTES}]\s*\\?\]"
)
_JOINERS = str.maketrans("", "", " _-")
_BETWEEN_TAGS = re.compile(r"[\s\\`|*_]*")
# Among other tags, one that lacks a quote, its value or its closing bracket is still a tag.
_DAMAGED_TAG = re.compile(rf"\[\s*{_NAME}[ :=]*+([^\[\]\n]{{0,300}}+)(?:\]|(?=[\n\[]))")
_UNQUOTED_TAG = re.compile(
    r"\[(Event|Site|Date|Result|Variant|(?:White|Black)(?:Elo)?) (?!resign|wins|lost)([^\"\[\]]*)\]"
)
_NOT_LITTER = re.compile(r"[a-h][1-8]|[{*½]|[01]-[01]|1/2")
_ENDS_GAME = re.compile(r"(?:^|\s)(?:1-0|0-1|1/2-1/2|\*)$")
_GAP = r"(?>(?:[\s,;*_`|!?]++|\{[^{}]{0,300}+\}|\([^()]{0,300}+\)|\$\d{1,3}){1,12})"
_UNTAGGED_START = re.compile(
    rf"(?:\{{\s*\[%[^{{}}]{{0,9000}}\}}\s*)?"
    rf"(?<![^\W_])(?<![./-])(?:{NUMBER}[\s*_]*{MOVE}|{MOVE}(?={_GAP}{MOVE}{_GAP}{MOVE}))"
    rf"|\A\s*{MOVE}(?=(?:{_GAP}{MOVE})?\s*\Z)"
)
_DAMAGED_MOVES = re.compile(
    r"(?:\S{0,4}[a-h]\d\S{0,2}\s+|\bN[a-h1-8]\s+|\b1\.\s*(?:\S+\s+){1,2})+$"
)
_OPENING_COMMENT = re.compile(r"\{[^{}]*+\}\s*+\Z")
_CLOSING_COMMENT = re.compile(r" {0,9}\{[^{}]{0,4000}+\}")
_AFTERWORD = re.compile(
    r"(?>(?:\s*+(?:\{[^{}]*+\}|;[^\n]*+|\$\d{1,3}|\(\d+\.(?>(?:[^()]|\([^()]*+\))*)\)))+)"
    r"(?=\s*+\Z)"
)
_REMARK_ALONE = re.compile(r"(?:\{[^{}]*+\}?|;.*)?")
_LATER_MOVE = re.compile(r"(?!1\.)\d{1,3}\.")
_FEN = re.compile(r"(?:[pnbrqkPNBRQK1-8]{1,8}/){7}[pnbrqkPNBRQK1-8]{1,8}")
_LONGEST_QUOTE = 30
_TOO_LONG = f"A game may take up {MAX_GAME_CHARACTERS:,} characters at most."


def scoresheets(lines: Iterable[str]) -> Iterator[Scoresheet]:
    """Each game as written, in order. Raises `InputError` if there is none."""
    return _games_among(with_ends_checked(_pieces(lines)))


def sheets_with_text(lines: Iterable[str]) -> Iterator[Scoresheet]:
    """The same, with all that was passed over between them, for writing their file again."""
    seen = deque[Scoresheet | str]()

    def noted() -> Iterator[Scoresheet | str]:
        for piece in with_ends_checked(_pieces(lines)):
            seen.append(piece)
            yield piece

    def text_up_to(sheet: Scoresheet | None) -> str:
        parts = []
        while seen and (piece := seen.popleft()) is not sheet:
            parts.append(piece if isinstance(piece, str) else piece.movetext)
        text = "".join(parts).strip()
        return text if any(map(str.isalnum, text)) else ""

    last: list[Scoresheet] = []
    try:
        for sheet in _games_among(noted()):
            sheet.text_before = text_up_to(sheet)
            yield from last
            last = [sheet]
    except InputError:
        yield from last
        raise
    last[0].text_after = text_up_to(None)
    yield from last


def _pieces(lines: Iterable[str]) -> Iterator[Scoresheet | str]:
    """Whatever has moves or tags, and the text between."""
    for passage in passages(lines):
        yield from _pieces_of(respaced(mended(untabled(passage))))
        yield "\n"


def _games_among(pieces: Iterable[Scoresheet | str]) -> Iterator[Scoresheet]:
    found = False
    fragment: Scoresheet | None = None
    quote: Scoresheet | None = None
    saw_text = saw_fen = False
    for sheet in pieces:
        if isinstance(sheet, str):
            if not found:
                saw_text = saw_text or bool(sheet.strip())
                saw_fen = saw_fen or bool(_FEN.search(sheet))
            continue
        # "I always open 1. e4" is chat when a real game stands beside it.
        if sheet.is_fragment:
            fragment = max(fragment or sheet, sheet, key=lambda each: len(each.moves))
            continue
        # So is an opening without a result, when the first whole game follows it.
        if quote and _outweighs(sheet, quote):
            sheet.follows_quoted_moves = True
        elif quote:
            found = True
            yield quote
        quote = None if found or not _may_be_quoted(sheet) else sheet
        if not quote:
            found = True
            yield sheet
    if found:
        return
    if only := quote or fragment:
        yield only
    elif saw_fen:
        raise InputError("That is a position (FEN), not a game. Send the game's moves as PGN.")
    elif saw_text:
        raise NothingFoundError("I found no game in that. Send a Lichess link or the game's PGN.")
    else:
        raise NothingFoundError("That is empty. Send a Lichess link or the game's PGN.")


def _may_be_quoted(sheet: Scoresheet) -> bool:
    return not sheet.tags and not sheet.result and sheet.plain_plies <= _LONGEST_QUOTE


def _outweighs(sheet: Scoresheet, quote: Scoresheet) -> bool:
    return bool(sheet.tags) or (quote.is_in_a_sentence and sheet.plain_plies > quote.plain_plies)


def passages(lines: Iterable[str]) -> Iterator[str]:
    """Cuts at sure ends of games, so that a damaged game cannot swallow the next."""
    held: list[str] = []
    size = 0
    has_moves = has_ended = is_after_the_end = False
    for line in _plain(lines):
        is_tag = bool(_TAG.match(line))
        if not is_tag and (unquoted := _UNQUOTED_TAG.fullmatch(line)):
            line, is_tag = f'[{unquoted[1]} "{unquoted[2]}"]', True
        is_over = has_ended or is_after_the_end
        # A comment after the result still belongs to the game.
        is_commenting = is_after_the_end and not is_tag and _in_comment(held)
        is_after_the_end = is_over and not is_tag and _is_a_remark(line, is_commenting)
        # A "result" with the game's next move after it may be castling, mistyped.
        goes_on = is_after_the_end or is_commenting or (has_ended and _LATER_MOVE.match(line))
        if (is_over and not goes_on) or (
            is_tag and has_moves and (line.startswith("[Event ") or not _in_comment(held))
        ):
            yield "\n".join(held)
            held, size, has_moves = [], 0, False
        held.append(line)
        size += len(line) + 1
        if size > MAX_GAME_CHARACTERS:
            raise InputError(_TOO_LONG)
        has_moves = has_moves or (not is_tag and line.startswith("1."))
        has_ended = bool(_ENDS_GAME.search(line[-9:])) and not _in_comment(held)
        has_ended = has_ended and not line.lower().startswith("result\t")  # It may head a table.
    yield "\n".join(held)


def _is_a_remark(line: str, is_commenting: bool) -> bool:
    """Or blank, with nothing after it."""
    return bool(_REMARK_ALONE.fullmatch(f"{{{line}" if is_commenting else line))


def _plain(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        if len(line) > MAX_GAME_CHARACTERS:
            raise InputError(_TOO_LONG)
        yield from plain_lines(line)


def _in_comment(lines: list[str]) -> bool:
    """Whether a comment or side line is open. Looks back a bounded way to stay linear."""
    recent = "".join(line for line in lines[-50:] if not line.startswith('[Event "'))[-20000:]
    return recent.rfind("{") > recent.rfind("}") or recent.rfind("(") > recent.rfind(")")


def _pieces_of(passage: str) -> Iterator[Scoresheet | str]:
    position = handed_on = 0
    tag = _TAG.search(passage)
    while position < len(passage):
        if tag and tag.start() < position:
            tag = _TAG.search(passage, position)
        chat_end = tag.start() if tag else len(passage)
        sheet = Scoresheet()
        if start := _first_move(passage, position, chat_end):
            # A mistyped first move must be refused, not taken for chat.
            damaged = _DAMAGED_MOVES.search(
                passage, max(position, start.start() - 30), start.start()
            )
            restarts = re.match(r"1\b", start[0])
            begin = damaged.start() if damaged and not restarts else start.start()
            if fen := _FEN.search(passage, position, begin):
                sheet.tags["fen"] = " ".join(passage[fen.start() : begin].split()[:6])
            before = passage[max(position, begin - 80) : begin].rpartition("\n")[2]
            sheet.is_in_a_sentence = any(map(str.isalpha, before))
            opening = _OPENING_COMMENT.search(passage, max(position, begin - 4000), begin)
            position = max(read_movetext(sheet, passage, begin, chat_end), start.end())
            first = begin = opening.start() if opening else begin
        elif tag:
            first, begin = tag.start(), _read_tags(sheet, passage, tag)
            position = read_movetext(sheet, passage, begin, len(passage), stop_at=_TAG)
        else:
            break
        if sheet.tags and (afterword := _AFTERWORD.match(passage, position)):
            position = afterword.end()
        closing = _CLOSING_COMMENT.match(passage, position)
        yield passage[handed_on:first]
        handed_on = closing.end() if closing else position
        sheet.movetext = passage[begin:handed_on]
        yield sheet
    yield passage[handed_on:]


def _first_move(passage: str, position: int, end: int) -> re.Match[str] | None:
    """Moves in an opening comment are passed over, if a game starts right after it."""
    start = _UNTAGGED_START.search(passage, position, end)
    if not start:
        return None
    before = passage[max(position, start.start() - 2000) : start.start()]
    for opens, closes in ("{}", "()"):
        if before.rfind(opens) > before.rfind(closes):
            closed = passage.find(closes, start.start(), min(end, start.start() + 2000)) + 1
            after = closed and _UNTAGGED_START.search(passage, closed, min(end, closed + 2000))
            if after and not passage[closed : after.start()].strip():
                return after
    return start


def _read_tags(sheet: Scoresheet, passage: str, first: re.Match[str]) -> int:
    tag: re.Match[str] | None = first
    position = first.start()
    while tag:
        name, value = tag[1].lower().translate(_JOINERS), tag[2]
        if tag.re is _DAMAGED_TAG:
            value = value.strip(_QUOTES + " \\|")
        if name in ("event", "white") and name in sheet.tags:
            break  # The next game's tags: this one has no moves.
        if value.startswith('"') and value.endswith('"'):
            value = value[1:-1]  # A spreadsheet doubles quotes.
        sheet.tags[name] = " ".join(value.replace('\\"', '"').replace("\\\\", "\\").split())
        sheet.tag_names[name] = tag[1].replace(" ", "")
        position = tag.end()
        gap = _BETWEEN_TAGS.match(passage, position)
        after = gap.end() if gap else position
        tag = (
            _TAG.match(passage, after)
            or _DAMAGED_TAG.match(passage, after)
            or _tag_past_litter(passage, after)
        )
    return position


def _tag_past_litter(passage: str, position: int) -> re.Match[str] | None:
    """What is left where someone took a tag out does not end the tags."""
    if passage.startswith("1.", position):
        return None
    tag = _TAG.search(passage, position, position + 300)
    return tag if tag and not _NOT_LITTER.search(passage, position, tag.start()) else None
