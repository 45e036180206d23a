"""Notices a game that goes on after what looked like its result, such as an eval of `1-0`."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

import chess

from games.errors import InputError
from games.pgn.movetext import MOVE, Scoresheet, next_number, tidy, where
from games.pgn.notation import play

_CHARACTERS_AHEAD, _PIECES_AHEAD = 2000, 12
# Talk about a game names fewer moves than this.
_MOVES_OF_A_GAME = 8
_MOVES_OF_A_LINE, _MOVES_OF_AN_OPENING = 3, 6
_ASIDE = re.compile(r"\{[^{}]*+\}?|\([^()]*+\)|\[[^\[\]]*+\]|;.*")
_MOVE = re.compile(
    rf"(?<![\w/+-])(?:(?<![.,:])(?P<number>\d{{1,3}})(?:\s?(?P<dots>[.…)]++)|\s)[.…\s]{{0,9}})?"
    rf"(?![M#]\d)(?P<move>{MOVE})"
)
_BLACKS = re.compile(r"\.\s?\.|…")
_WORD = re.compile(r"[^\W\d_]{2}")
_RESULT = re.compile(r"1-0|0-1|1/2|½|\*")


def with_ends_checked(pieces: Iterable[Scoresheet | str]) -> Iterator[Scoresheet | str]:
    """The same games, and text between them. One that is not over where it ended gets a fault."""
    held = deque[Scoresheet | str]()
    try:
        for piece in pieces:
            if isinstance(piece, Scoresheet) and piece.tags:
                yield from _released(held)
            if piece:
                held.append(piece)
            yield from _released(held, keeping=_PIECES_AHEAD)
    except InputError:
        yield from _released(held)
        raise
    yield from _released(held)


def _released(held: deque[Scoresheet | str], keeping: int = 0) -> Iterator[Scoresheet | str]:
    while len(held) > keeping:
        piece = held.popleft()
        if isinstance(piece, Scoresheet) and piece.result and piece.moves and not piece.fault:
            texts = (each if isinstance(each, str) else each.movetext for each in held)
            _check(piece, "".join(each[:_CHARACTERS_AHEAD] for each in texts)[:_CHARACTERS_AHEAD])
        yield piece


def _check(sheet: Scoresheet, after: str) -> None:
    text = _before_the_next_game(_ASIDE.sub(" ", after))
    moves = list(_MOVE.finditer(text))
    if not moves:
        return
    due = next_number(sheet)
    in_step = {str(due), str(due - len(sheet.moves) % 2), str(due + 1)}
    counts_on = any(each["number"] in in_step for each in moves[:_MOVES_OF_A_LINE])
    if moves[0]["dots"] and not counts_on:  # It is about an earlier move.
        return
    talk = _WORD.search(_MOVE.sub(lambda move: " " * len(move[0]), text))
    leading = [each["move"] for each in moves if not talk or each.start() < talk.start()]
    if not counts_on and _is_a_game(leading, text):
        return
    if sheet.tags:
        goes_on = len(leading) >= _MOVES_OF_A_LINE
    else:
        is_thick = len(moves) >= max(_MOVES_OF_A_GAME, len(text.split()) // 6)
        has_hardly_begun = len(sheet.moves) < _MOVES_OF_AN_OPENING
        goes_on = (
            not talk
            or len(leading) >= _MOVES_OF_A_LINE
            or (is_thick and (counts_on or not any(each["dots"] for each in moves)))
            or (counts_on and has_hardly_begun)
        )
        sheet.has_unsure_end |= counts_on
    if goes_on:
        sheet.fault = f"{sheet.result} ends the game {where(sheet)}, but more moves follow it."


def _before_the_next_game(text: str) -> str:
    for move in _MOVE.finditer(text):
        if move["number"] == "1" and move["move"][0] != "0" and not _BLACKS.search(move[0]):
            return text[: move.start()]
    return text


def _is_a_game(moves: list[str], text: str) -> bool:
    """Of its own, though it has no numbers."""
    try:
        play(chess.Board(), [tidy(each) for each in moves[:_MOVES_OF_AN_OPENING]])
    except InputError:
        return False
    return len(moves) >= (_MOVES_OF_A_LINE if _RESULT.search(text) else _MOVES_OF_AN_OPENING)
