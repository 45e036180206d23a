"""Splits one game's movetext into mainline moves and their comments, without playing them."""

import re
import unicodedata
from dataclasses import dataclass, field

from games.game import MAX_PLIES, Result
from games.pgn.last_words import (
    LAST_WORDS,
    NAMED_LAST_WORDS,
    result_in,
    side_named,
    without_the_name,
    words_in,
)
from games.pgn.notation import NULL_MOVES

MAX_NESTING = 100
_DASHES = "‐‑‒–—―−﹣－"
DASH = f"[-{_DASHES}]"
# Informant's signs, also in ChessBase's font: arrows, mathematics, shapes and emoji, but no piece.
_GLYPHS = r"²³µ÷©±Δ∆‼⁇-⁉†‡←-∑∓-⏿■-♓♠-➿⟀-⯿\U0001f300-\U0001faff"
# ½ also as Windows-1251 shows it: a list of moves gives too little to tell that from 1252.
_HALF = r"(?:1[/⁄]2|[½Ѕ]|0?[.,]50?)"
NUMBER = r"\d{1,4}(?:\s?\\?[.…)][.…\s]{0,8}|(?<!\b0)\s?[-:]\s?(?=[^\W\d])|\s++)"
MOVE = (
    rf"(?:(?:[^\W\d_]{{0,2}}|[♔-♟])[1-8]?[-xX×:{_DASHES}]?[a-hA-H][1-8](?:=?[A-Zqrbn])?"
    rf"|[Oo0]{DASH}[Oo0](?:{DASH}[Oo0])?)[+#]?(?![^\W_])"
)
EVAL = (
    rf"(?:(?:\+|{DASH})\d{{1,3}}(?:[.,]\d\d?)?(?:/\d\d?)?"
    rf"|(?:\+|{DASH})?[\#M](?:\+|{DASH})?\d\d?|0[.,]00?(?!\s?[-:{_DASHES}]\s?1))"
)
_MOVE = re.compile(MOVE)
_MOVE_ALONE = re.compile(rf"(?<!\w){MOVE}")
# Chat names fewer moves than this.
_MOVES_OF_A_GAME = 8
_MOVES_GO_ON = re.compile(rf"(?<!\w)(?:\d\s?\.[.\s]*{MOVE}|{MOVE}\s+{MOVE}|1-0|0-1|1/2)")
_AFTER_A_FALSE_END = re.compile(
    rf"\s*+(?:{MOVE}\s+)?(\d{{1,4}})\.\s*{MOVE}\s+(?:{MOVE}|1-0|0-1|1/2|\{{)"
)
_ONLY_MOVES = re.compile(rf"(?>(?:[\s;]*+{MOVE})+)[\s;]*+(?:1-0|0-1|1/2-1/2|\*)?\s*")
_HALF_A_MOVE = re.compile(r"[KQRBN]x\w?|[KQN][a-h]|R[a-dfgh]|[a-h]x[a-h]|(?i:castles?)")
_OPENS_A_LINE = re.compile(rf"(?P<gap>[\n`][\s`]*+){MOVE}[!?,]*[ \t]*\Z")
_MORE_TEXT = re.compile(r"\s*+\S")
_ASIDE = re.compile(r"\{[^{}]*\}|\([^()]*\)")
_WHITES_NUMBER = re.compile(r"(?<![\w.:/-])(\d{1,4})(?:\s?\\?[.)](?!\s?\.)|\s)")
TOKEN = re.compile(
    rf"""(?>(?:[\s,`|"“”«»_\\]|\*{{2,}}|;(?=\s*\d+\.)|~~)*)(?:
      \{{(?P<comment>[^}}]*)\}}
    | (?P<move>(?:[KQRBN]?[a-h]?x?[a-h][2-7]|[KQRBN][a-h]?x?[a-h][18]|O-O|000?))[+\#]?(?=\s)
    | (?P<eval>{EVAL}(?![^\s,;|])|[(\[](?:{EVAL}|\d\d?(?:\.\d\d?)?)[)\]])
    | (?![01][.,][05]0?\s?[-:{_DASHES}]\s?[01][.,][05]|0\.5|\d+\.\ds\b)
      (?P<number>\d{{1,4}})(?:\s?\\?[.…][.…\s]*|\)|(?=\s+[^\W\d])|(?=\s*[♔-♟])
        |(?<!\b0)\s?[-:](?=\s?[^\W\d]))
    | (?P<result>1(?:[.,]0)?\s?[-:{_DASHES}]\s?0(?:[.,]0)?|0(?:[.,]0)?\s?[-:{_DASHES}]\s?1(?:[.,]0)?
        |\*|{_HALF}(?:\s?[-:{_DASHES}]\s?{_HALF})?)(?![\w/])
    | (?P<last_words>{LAST_WORDS}|(?<=\.\ )\({LAST_WORDS}\))
    | (?P<named_last_words>{NAMED_LAST_WORDS})
    | (?P<open>\() | (?P<close>\)) | (?P<unclosed>\{{)
    | ;(?P<remark>[^\n]*)
    | (?P<command>\[%[^\[\]]*\]|(?:\d\d?:)?\d{{1,3}}:\d\d(?:\.\d)?(?!\S))
    | (?P<ignored>\$\d{{1,3}}|e\.\s?p\.?|ep\b|[.…]+|(?<![^\n])%[^\n]*
        |\d{{1,4}}(?:\.\d)?s\b|\[\d{{1,3}}\.[^\[\]]{{0,2000}}+\]
        |(?:(?![-{_DASHES}]{{1,4}}(?![^\s(){{}}]))[-{_DASHES}+=/\\!?\#~<>^|&{_GLYPHS}]{{1,12}}+
          |[DN]|TN|RR|ch|Diagram|\[\#?\])(?![^\s(){{}}]))
    | (?P<word>(?:[a-h][27]?)?[-x:]?[a-h][18](?:\ ?=?\ ?[(\[][^\W\d][)\]]|\ =\ ?[A-Z]|=\ [A-Z]
        |\ [QRBN](?=[+\#]|\s|\Z))[+\#!?]*(?!\w)
      |[O0]\ -\ [O0](?:\ -\ [O0])?(?!\w)
      |[^\s,;`|"“”«»_*(){{}}$\[]+|\S)
    | \Z)""",
    re.VERBOSE,
)
_SUFFIX = re.compile(
    rf"(?>(?:\.?e\.p\.?|(?<=[36+])e\.?p|[!?.:+#=~{_GLYPHS}]|(?<=[+=/])-|-(?=/?\+)|(?<=[!?2-7])N|(?<=[1-8QRBN])ch|/)+)$"
)
_SHORT_CAPTURE = re.compile(r"ab|b[ac]|c[bd]|d[ce]|e[df]|f[eg]|g[fh]|hg")
_NEXT_WORD = re.compile(r"\s*+(\S{0,40})")
_SIGNS = str.maketrans(
    dict.fromkeys(_DASHES, "-")
    | dict(zip("♔♕♖♗♘♚♛♜♝♞×", "KQRBNKQRBNx", strict=True))
    | dict.fromkeys("♙♟()[] ", "")
)
_CLOSING_WORDS = {
    *("resigns", "resigned", "resign", "mate", "checkmate", "stalemate", "draw", "result"),
    *("white", "black", "i", "wins", "won", "lost", "gg", "thanks"),
}
_IN_STEP = [
    f" {ply // 2 + 1}{'...' if ply % 2 else '.'} " if ply else "" for ply in range(MAX_PLIES)
]
CUT_OFF = "The game is cut off {}. If it was too long to paste, attach it as a file."


@dataclass(slots=True)
class Scoresheet:
    """A game as written. Tag names are in lower case; comment 0 precedes the first move."""

    tags: dict[str, str] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)
    numbers: dict[int, int] = field(default_factory=dict)
    comments: list[str] = field(default_factory=lambda: [""])
    result: Result | None = None
    fault: str | None = None
    # Chat follows the moves, and where they end is open to doubt.
    has_unsure_end: bool = False
    is_in_a_sentence: bool = False
    follows_quoted_moves: bool = False
    # As written, for handing the game back with nothing lost.
    tag_names: dict[str, str] = field(default_factory=dict)
    movetext: str = ""
    # What is no game, before it and after the last one. Only `sheets_with_text` fills these.
    text_before: str = ""
    text_after: str = ""
    # Words that may have ended the game, and after how many plies they came.
    last_words: tuple[int, str] = (0, "")

    @property
    def plain_plies(self) -> int:
        """How many of its words look like moves."""
        return sum(1 for move in self.moves if _MOVE.fullmatch(move))

    @property
    def is_fragment(self) -> bool:
        if self.tags:
            return False
        moves = self.plain_plies
        if not self.result:
            return moves < 6
        # As in "I played 1. e4 and won 1-0".
        return moves < 3 and (moves < len(self.moves) or self.numbers.get(0, 1) != 1)


def read_movetext(
    sheet: Scoresheet, text: str, start: int, end: int, stop_at: re.Pattern[str] | None = None
) -> int:
    """Fills the sheet and returns where its game ends. Any unknown word is kept as a move."""
    remarks: dict[int, list[str]] = {}
    position = _read_tokens(sheet, remarks, text, start, end, stop_at)
    if sheet.tags.get("result") == "0-0" and not sheet.result and sheet.moves[-1:] == ["0-0"]:
        sheet.moves.pop()  # Both players lost; nobody castled.
    _drop_last_null_moves(sheet, remarks)
    if not (sheet.result or sheet.last_words[1] or "result" in sheet.tags):
        sheet.last_words = len(sheet.moves), words_in("".join(remarks.get(len(sheet.moves), ())))
    if sheet.last_words[1] and sheet.last_words[0] == len(sheet.moves):
        _end_in_words(sheet, sheet.last_words[1])
        remarks.setdefault(len(sheet.moves), []).append(f" {sheet.last_words[1]}")
    sheet.comments = [""] * (len(sheet.moves) + 1)
    for ply, parts in remarks.items():
        sheet.comments[min(ply, len(sheet.moves))] += "".join(parts)
    return position


def _drop_last_null_moves(sheet: Scoresheet, remarks: dict[int, list[str]]) -> None:
    """Apps hang a resignation on one, and people fill the last empty box with a dash."""
    while len(sheet.moves) > 1 and sheet.moves[-1] in NULL_MOVES:
        words = words_in("".join(remarks.pop(len(sheet.moves), ())))
        # In `15. f5 - Resigns` the dash only parts the sides.
        if sheet.last_words[0] == len(sheet.moves) and len(sheet.moves) % 2 == 0:
            words = words or sheet.last_words[1]
        sheet.moves.pop()
        sheet.numbers.pop(len(sheet.moves), None)
        if words:
            sheet.last_words = len(sheet.moves), words


def _end_in_words(sheet: Scoresheet, words: str) -> None:
    black_starts = sheet.tags.get("fen", "").split()[1:2] == ["b"]
    said, names_a_side = result_in(
        without_the_name(words, sheet.tags), len(sheet.moves) % 2 == black_starts
    )
    stated = parse_result(sheet.tags.get("result", "*"))
    stated = sheet.result if sheet.result and sheet.result != "*" else stated
    if names_a_side and stated not in ("*", said):
        sheet.fault = sheet.fault or f"The result is {stated}, but the last words say {said}."
    sheet.result = said if stated == "*" else stated


def _read_tokens(
    sheet: Scoresheet,
    remarks: dict[int, list[str]],
    text: str,
    start: int,
    end: int,
    stop_at: re.Pattern[str] | None,
) -> int:
    depth = 0
    listed = 0  # The number that started the last numbered line.
    listed_ply = -1  # One to a ply, since telling a list's number from a new game is dear.
    semicolon: str | None = None
    for token in TOKEN.finditer(text, start, end):
        kind = token.lastgroup
        if kind is None or kind in ("ignored", "eval"):
            continue
        value = token[kind]
        ply = len(sheet.moves)
        # Nearly every token of a dump is one of these three.
        if not depth and ply < MAX_PLIES:
            if kind == "move":
                sheet.moves.append(value)
                continue
            if kind == "comment" and ply not in remarks:
                remarks[ply] = [value]
                continue
            if kind == "number" and not semicolon and token[0] == _IN_STEP[ply]:
                sheet.numbers[ply] = ply // 2 + 1
                continue
        if kind == "unclosed":
            sheet.fault = CUT_OFF.format(f"inside a comment, {where(sheet)}")
            return end
        if value == "[" and stop_at and stop_at.match(text, token.start(kind)):
            end = token.start(kind)
            break
        if kind == "open":
            depth += 1
            if depth > MAX_NESTING:
                sheet.fault = f"Side lines may be nested {MAX_NESTING} deep at most."
                return end
        elif depth:
            depth -= kind == "close"
        elif kind == "move":
            sheet.moves.append(value)
        elif kind in ("comment", "command"):
            remarks.setdefault(len(sheet.moves), []).append(value)
        elif kind == "last_words" or (kind == "named_last_words" and _says_who(sheet, token)):
            if sheet.moves:
                sheet.last_words = ply, value
                sheet.numbers.pop(ply, None)
        elif kind == "number":
            number = int(value)
            is_in_step = number == ply // 2 + 1 and "." in token[0]
            if not is_in_step and _is_chat(sheet, token, kind, end):
                return _end_in_chat(sheet, token, kind, end)
            restarts = number == 1 and ply > 1 and "..." not in token[0]
            if restarts and _counts_on_to_two(text[token.end() : min(end, token.end() + 2000)]):
                return token.start(kind)  # The next game, with nothing to end this one.
            # A slash command joins the lines, so a number out of step may have started one.
            may_start_a_line = not is_in_step and (number > 1 or len(sheet.numbers) == 1)
            if not ply or may_start_a_line or "\n" in text[token.start() - 1 : token.start(kind)]:
                previous, listed = listed, number
                may_be_listed = not is_in_step and ply > listed_ply
                if may_be_listed and _is_a_list_number(sheet, previous, number):
                    listed_ply = ply
                    continue
            if restarts:
                sheet.fault = f"The move numbers go back to 1 {where(sheet)}."
                return end
            sheet.numbers[ply] = number
            if semicolon and sheet.fault == semicolon:
                sheet.fault = None  # The number will show whether moves were lost.
        elif kind == "result":
            sheet.result = parse_result(value)
            after = _AFTER_A_FALSE_END.match(text, token.end(), end)
            # A lone 0.5 may be an eval.
            is_an_eval = value[1:] in (".5", ",5", ".50", ",50") and _goes_on(token, end)
            if is_an_eval or (after and int(after[1]) - next_number(sheet) in (0, 1)):
                sheet.fault = f"{value} ends the game {where(sheet)}, but more moves follow it."
                return end
            return token.end()
        elif kind == "remark":
            is_last = not _MORE_TEXT.match(text, token.end(), end)
            if _ONLY_MOVES.fullmatch(value) or (is_last and _MOVES_GO_ON.search(value)):
                semicolon = f"A semicolon {where(sheet)} makes a comment of the moves after it."
                sheet.fault = semicolon
            remarks.setdefault(len(sheet.moves), []).append(value)
        elif _is_chat(sheet, token, kind, end):
            return _end_in_chat(sheet, token, kind, end)
        elif value.lower().strip(".!:") not in _CLOSING_WORDS:
            sheet.moves.append(tidy(value))
        elif value.lower().strip(".!").endswith("mate"):
            sheet.numbers.pop(ply, None)
        if len(sheet.moves) > MAX_PLIES:
            sheet.fault = f"That game is over the limit of {MAX_PLIES // 2} moves."
            return end
    if depth:
        sheet.fault = CUT_OFF.format(f"inside a side line, {where(sheet)}")
    elif sheet.moves and len(sheet.moves) in sheet.numbers:
        sheet.fault = CUT_OFF.format(f"at the number of move {sheet.numbers[len(sheet.moves)]}")
    return end


def parse_result(text: str) -> Result:
    plain = re.sub(r"[.,]0\b", "", "".join(text.translate(_SIGNS).split()).replace(":", "-"))
    if plain == "1-0":
        return "1-0"
    if plain == "0-1":
        return "0-1"
    return "1/2-1/2" if re.match(rf"{_HALF}|=|draw|remis", plain, re.I) else "*"


def tidy(word: str) -> str:
    move = unicodedata.normalize("NFKC", word[:40].rstrip("²³µ")).translate(_SIGNS)
    move = re.sub(r":(?=[^\W\d][1-8]|[a-h]$)", "x", move)
    return _SUFFIX.sub("", move) or move or word


def _says_who(sheet: Scoresheet, token: re.Match[str]) -> bool:
    """A name tells the side if the tags have it, or if it stands where that side's move would."""
    ply = len(sheet.moves)
    is_a_reply = ply % 2 == 1 and ply - 1 in sheet.numbers and "\n" not in token[0]
    return ply in sheet.numbers or is_a_reply or bool(side_named(token[0].strip(), sheet.tags))


def _is_chat(sheet: Scoresheet, token: re.Match[str], kind: str, end: int) -> bool:
    """Whether talk starts here: it follows the last move and cannot be a mistyped one."""
    word = token[kind]
    if not sheet.moves or len(sheet.moves) in sheet.numbers:
        return False
    if kind == "number":
        following = _NEXT_WORD.match(token.string, token.end(), end)
        is_next = int(word) == next_number(sheet) and "." in token[0]
        if is_next or (following and _may_be_a_move(following[1], in_a_sentence=False)):
            return False
    set_apart = re.search(r"[\n`|\"”»]", token.string[token.start() : token.start(kind)])
    if kind == "word" and (
        _may_be_a_move(word, in_a_sentence=bool(set_apart)) or word == str(next_number(sheet))
    ):
        return False
    rest = token.string[token.end() : min(end, token.end() + 2000)]
    if _MOVES_GO_ON.search(rest) or _goes_on(token, end):
        return False
    is_prose = re.fullmatch(r"(?>(?:[\W\d]*+(?![a-h][1-8])[^\W\d]++(?![1-8]))+)[\W\d]*", rest)
    return bool(set_apart or is_prose or not word[0].isalnum())


def _goes_on(token: re.Match[str], end: int) -> bool:
    """Whether what follows is too thick with moves to be talk about them."""
    rest = token.string[token.end() : min(end, token.end() + 400)]
    return len(_MOVE_ALONE.findall(rest)) >= max(_MOVES_OF_A_GAME, len(rest.split()) // 6)


def _may_be_a_move(word: str, in_a_sentence: bool) -> bool:
    move = tidy(word)
    if re.search(r"[^\W\d]\d|--|^[Oo0]\W?[Oo0]|^[{(]", move) or _HALF_A_MOVE.fullmatch(word):
        return True
    return not in_a_sentence and bool(_SHORT_CAPTURE.fullmatch(move))


def _end_in_chat(sheet: Scoresheet, token: re.Match[str], kind: str, end: int) -> int:
    text, start = token.string, token.start(kind)
    chat = text[start : min(end, token.end() + 200)]
    sheet.has_unsure_end = any(map(_MOVE.fullmatch, chat.split()))
    last = len(sheet.moves) - 1
    if last and last not in sheet.numbers:
        # The last move may be the chat's first word, as in "Bb5 was better".
        opening = _OPENS_A_LINE.search(text, max(0, start - 40), start)
        lacks_its_number = {last - 2, last - 4} <= sheet.numbers.keys()
        if opening and (
            lacks_its_number or "`" in opening["gap"] or opening["gap"].count("\n") > 1
        ):
            sheet.moves.pop()
            start = opening.end("gap")
        sheet.has_unsure_end |= bool(opening) or lacks_its_number
    return start


def _is_a_list_number(sheet: Scoresheet, previous: int, number: int) -> bool:
    """Chat and word processors take lines that start with a number for a list, and renumber it."""
    ply = len(sheet.moves)
    if number == previous == 1:
        return True
    is_behind = ply % 2 == 0 and number < next_number(sheet)
    return previous > 0 and number == previous + 1 and (is_behind or number == ply + 1)


def _counts_on_to_two(rest: str) -> bool:
    number = _WHITES_NUMBER.search(_ASIDE.sub(" ", rest))
    return number is not None and number[1] == "2"


def next_number(sheet: Scoresheet) -> int:
    ply, number = next(reversed(sheet.numbers.items()), (0, 1))
    return number + (len(sheet.moves) - ply + 1) // 2


def where(sheet: Scoresheet) -> str:
    return f"after move {(len(sheet.moves) + 1) // 2}" if sheet.moves else "before the first move"
