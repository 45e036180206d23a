"""Plays written moves on a board, in whichever language makes the whole game legal."""

import re
from collections.abc import Sequence
from contextlib import suppress

import chess

from games.errors import InputError
from games.game import move_label

# King, queen, rook, bishop, knight.
_ENGLISH = ("K", "Q", "R", "B", "N")
_OTHER_LANGUAGES = tuple(
    tuple(letters.split())
    for letters in (
        "K D T L S",  # German, Scandinavian
        "R D T F C",  # French
        "R D T A C",  # Spanish, Italian
        "R D T B C",  # Portuguese
        "K D T L P",  # Dutch
        "K H W G S",  # Polish
        "K D V S J",  # Czech, Slovak
        "K V B F H",  # Hungarian
        "K D T L R",  # Finnish
        "R D T N C",  # Romanian
        "Ş V K F A",  # Turkish
        "R M B G K",  # Indonesian
        "Кр Ф Л С К",  # Russian
        "Кр Ф Т С К",  # Ukrainian
    )
)
_CYRILLIC_FILES = str.maketrans("асех", "acex")
_CASTLING = re.compile(r"[Oo0Оо](-?[Oo0Оо])(-?[Oo0Оо])?")
NULL_MOVES = {"--", "-", "---", "Z0", "0000", "@@@@", "null", "pass"}
_PARTS = re.compile(r"([a-h]?[1-8]?[-x]?[a-h][1-8])[=/]?(\D{0,2})")
_SHORT_CAPTURE = re.compile(r"(?:([a-h])x?([a-h])|x([a-h])([1-8]))[=/]?(\D{0,2})")
# In capitals, the B of B2-B4 or BXC3 may be a file.
_FROM_A_SQUARE = re.compile(r"[A-H][1-8][-xX]?[A-H][1-8].*")
_CAPTURE_IN_CAPITALS = re.compile(r"[A-H][xX][A-H][1-8].*")
_ILLEGAL = "is illegal in that position"
_MAX_FORKS = 64


class _UnplayableError(InputError):
    def __init__(self, board: chess.Board, problem: str, written: str) -> None:
        super().__init__(f"Move {move_label(board, written[:20])} {problem}.")
        self.ply = len(board.move_stack)


def play(start: chess.Board, written: Sequence[str]) -> chess.Board:
    """The final position, with the moves on its stack."""
    try:
        readings = _readings(start, written, _ENGLISH)
    except _UnplayableError as english:
        readings, furthest = [], english
        for letters in _OTHER_LANGUAGES:
            try:
                readings += _readings(start, written, letters)
            except _UnplayableError as error:
                furthest = max(furthest, error, key=lambda each: each.ply)
        if not readings:
            raise furthest from None
    for other in readings[1:]:
        for ply, (one, two) in enumerate(
            zip(readings[0].move_stack, other.move_stack, strict=True)
        ):
            if one != two:
                raise InputError(
                    f"{written[ply][:20]} (move {ply // 2 + 1}) can be read in two ways. "
                    "Write the pieces as capital K, Q, R, B and N."
                )
    return readings[0]


def english_letters(start: chess.Board, written: Sequence[str]) -> dict[str, str]:
    """What the pieces' letters in these moves stand for."""
    for letters in (_ENGLISH, *_OTHER_LANGUAGES):
        with suppress(InputError):
            _readings(start, written, letters)
            return dict(zip(letters, _ENGLISH, strict=True))
    return {}


def _readings(
    start: chess.Board, written: Sequence[str], letters: Sequence[str]
) -> list[chess.Board]:
    # In a game typed in lower case, bxc3 may be the pawn's move or the bishop's.
    lower_case = any(word[0] in "kqrn" for word in written) and not any(
        word[0] == "B" for word in written
    )
    boards = [start.copy()]
    for word in written:
        forks: list[chess.Board] = []
        for board in boards:
            try:
                first, *others = _moves(board, word, letters, lower_case)
            except _UnplayableError:
                if not forks and board is boards[-1]:
                    raise
                continue
            for move in others:
                forks.append(board.copy())
                forks[-1].push(move)
            board.push(first)
            forks.append(board)
        if len(forks) > _MAX_FORKS:
            raise InputError("Too many moves can be read in two ways. Write bishops as capital B.")
        boards = forks
    return boards


def _moves(
    board: chess.Board, word: str, letters: Sequence[str], every_reading: bool
) -> list[chess.Move]:
    if word in NULL_MOVES:
        raise _UnplayableError(board, "is a null move, so a move is missing there", word)
    moves: list[chess.Move] = []
    problem = "is not a move that I can read"
    for san in _spellings(word, letters):
        try:
            move = board.parse_san(san)
        except chess.AmbiguousMoveError:
            problem = "is ambiguous: more than one piece can go there"
        except chess.IllegalMoveError:
            problem = _ILLEGAL
        except ValueError:
            continue
        else:
            if move not in moves:
                moves.append(move)
            if not (every_reading or _CAPTURE_IN_CAPITALS.fullmatch(word)):
                break
    if not moves and (captures := _short_captures(board, word, letters)) is not None:
        if len(captures) == 1:
            return captures
        problem = "is ambiguous: more than one pawn can take" if captures else _ILLEGAL
    if not moves:
        raise _UnplayableError(board, problem, word)
    return moves


def _short_captures(
    board: chess.Board, word: str, letters: Sequence[str]
) -> list[chess.Move] | None:
    """The pawn captures that `ed` or `xd5` may mean, or None if the word is not of that form."""
    parts = _SHORT_CAPTURE.fullmatch(word.translate(_CYRILLIC_FILES))
    if not parts or (parts[5] and parts[5] not in letters):
        return None
    origin, file, rank = parts[1] or ".", parts[2] or parts[3], parts[4] or "."
    if parts[1] and abs(ord(origin) - ord(file)) != 1:
        return None
    promotion = _ENGLISH[letters.index(parts[5])].lower() if parts[5] else ""
    captures = board.generate_legal_captures(board.pawns)
    return [
        move for move in captures if re.fullmatch(f"{origin}.{file}{rank}{promotion}", move.uci())
    ]


def _spellings(word: str, letters: Sequence[str]) -> list[str]:
    """English SAN for what the word may mean, likeliest first."""
    if castling := _CASTLING.fullmatch(word):
        return ["O-O-O" if castling[2] else "O-O"]
    spellings = []
    as_pawn = _with_promotion("", word.removeprefix("P") if "P" not in letters else word, letters)
    for letter, english in zip(letters, _ENGLISH, strict=True):
        head, rest = word[: len(letter)], word[len(letter) :]
        if head.lower() == letter.lower() and (san := _with_promotion(english, rest, letters)):
            may_be_a_file = _FROM_A_SQUARE.fullmatch(word) or _CAPTURE_IN_CAPITALS.fullmatch(word)
            if head == letter and not may_be_a_file:
                return [san]
            spellings.append(san)
    return [as_pawn, *spellings] if as_pawn else spellings


def _with_promotion(piece: str, rest: str, letters: Sequence[str]) -> str | None:
    parts = _PARTS.fullmatch(rest.lower().translate(_CYRILLIC_FILES)[:12])
    if not parts:
        return None
    if not parts[2]:
        return piece + parts[1]
    for letter, english in zip(letters, _ENGLISH, strict=True):
        if not piece and letter.lower().translate(_CYRILLIC_FILES) == parts[2]:
            return f"{parts[1]}={english}"
    return None
