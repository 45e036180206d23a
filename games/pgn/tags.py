"""What a game's tags say about it."""

import re
from datetime import date

import chess

from games.errors import InputError
from games.game import Player, TimeControl
from games.pgn import time_controls, venues

Tags = venues.Tags
_STANDARD = {"", "?", "-", "standard", "chess", "normal", "classic", "classical", "fromposition"}
_CHESS960 = {"chess960", "960", "fischerandom", "fischerrandom", "freestyle", "freestylechess"}
_VARIANT_EVENT = re.compile(
    r"(?:rated|casual) (crazyhouse|bughouse|atomic|antichess|horde|racing ?kings|three-?check"
    r"|king ?of ?the ?hill|suicide|losers)\b",
    re.I,
)
_AGAINST_A_COMPUTER = re.compile(r"vs\.? (?:coach|bot|computer)|^computer game|^play bots?$", re.I)
_LONGEST_VALUE = 255  # The PGN standard's.


def known(tags: Tags, name: str) -> str | None:
    value = tags.get(name, "")
    return value if value.strip("?-. ") else None


def occasion(tags: Tags) -> tuple[tuple[str, str], ...]:
    found = ((name, known(tags, name.lower())) for name in ("Event", "Site", "Round"))
    return tuple((name, value[:_LONGEST_VALUE]) for name, value in found if value)


def player(tags: Tags, color: str) -> Player:
    written = tags.get(f"{color}elo") or tags.get(f"{color}rating", "")
    rating = re.fullmatch(r"(\d[,. ]?\d{3}|\d{3})\s*(\??)", written)
    return Player(
        name=known(tags, color),
        rating=int(re.sub(r"\D", "", rating[1])) if rating else None,
        title="BOT" if _is_a_computer(tags, color) else known(tags, f"{color}title"),
        provisional=bool(rating and rating[2]),
    )


def _is_a_computer(tags: Tags, color: str) -> bool:
    name = tags.get(color, "")
    if _AGAINST_A_COMPUTER.search(tags.get("event", "")):
        return bool(re.search(r"^(?:coach|computer|komodo|stockfish|maximum)|bot$", name, re.I))
    return name.startswith("lichess AI level") or tags.get(f"{color}type", "").lower() == "program"


def time_control(tags: Tags, first_clock: float | None = None) -> TimeControl | None:
    text = tags.get("timecontrol", "")
    if not text:
        return None
    place: time_controls.Place = venues.site(tags)
    if text == "-" and place == "lichess":
        return TimeControl(0, daily=True)
    if not place and venues.is_over_the_board(tags):
        place = "board"
    return time_controls.parse(text, place, first_clock)


def played_on(tags: Tags, *, over_the_board: bool = False) -> date | None:
    """A study's UTCDate is the day on which the moves were entered."""
    for name in ("date", "utcdate") if over_the_board else ("utcdate", "date"):
        if found := re.match(r"(\d{4})[./-](\d\d?|\?\?)[./-](\d\d?|\?\?)", tags.get(name, "")):
            try:
                return date(*(1 if part == "??" else int(part) for part in found.groups()))
            except ValueError:
                continue
    return None


def start_position(tags: Tags) -> chess.Board:
    variant = re.sub(r"[\s_-]", "", tags.get("variant", "").lower())
    if variant not in _STANDARD | _CHESS960:
        raise variant_refusal(tags["variant"])
    if not variant and (event := _VARIANT_EVENT.match(tags.get("event", ""))):
        raise variant_refusal(event[1])
    return board_from(known(tags, "fen"), chess960=variant in _CHESS960)


def board_from(fen: str | None, *, chess960: bool) -> chess.Board:
    try:
        board = chess.Board(fen or chess.STARTING_FEN, chess960=chess960)
    except ValueError as error:
        raise InputError("The game's starting position (FEN) cannot be read.") from error
    if not chess960 and fen and board.status() & chess.STATUS_INVALID_CASTLING_RIGHTS:
        shuffled = chess.Board(fen, chess960=True)
        board = shuffled if shuffled.is_valid() else board
    if board.status() & ~(chess.STATUS_INVALID_CASTLING_RIGHTS | chess.STATUS_INVALID_EP_SQUARE):
        raise InputError("The game's starting position (FEN) is not a legal chess position.")
    return board


def variant_refusal(name: str) -> InputError:
    return InputError(
        f"That game is of the variant {name[:30]}. "
        "The model and the engine only know standard chess and Chess960."
    )
