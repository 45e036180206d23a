"""What a game's tags say about it."""

import re
from collections.abc import Mapping
from datetime import date

import chess

from games.errors import InputError
from games.game import Ending, Player, Site, TimeControl

Tags = Mapping[str, str]
LINK_TAGS = ("site", "link", "gameurl", "chapterurl", "broadcasturl")
_STANDARD = {"", "?", "-", "standard", "chess", "normal", "classic", "classical", "fromposition"}
_CHESS960 = {"chess960", "960", "fischerandom", "fischerrandom", "freestyle", "freestylechess"}
_PERIOD = re.compile(r"(?:(\d{1,3})/)?(\d{1,7})(?:\s*\+\s*(\d{1,4}(?:\.\d+)?))?(?::.*)?")
_IN_MINUTES = re.compile(
    r"(?:G/?)?(\d{1,3})\s*(?:['’′]|min\w*|m)\s*(?:[+|]\s*(\d{1,3})\s*(?:\"|''|”|″|s\w*)?)?", re.I
)
_LICHESS_ID = re.compile(r"lichess\.org/([A-Za-z0-9]{8})(?:[A-Za-z0-9]{4})?(?:/white|/black)?$")
_CHESSCOM_PATH = re.compile(r"chess\.com/game/((?:live/|daily/)?[0-9]{1,20})")
_AGAINST_A_COMPUTER = re.compile(r"vs\.? (?:coach|bot|computer)|^computer game|^play bots?$", re.I)
_SHORTEST_BASE_SECONDS = 10


def known(tags: Tags, name: str) -> str | None:
    value = tags.get(name, "")
    return value if value.strip("?-. ") else None


def player(tags: Tags, color: str) -> Player:
    rating = re.fullmatch(r"(\d[,. ]?\d{3}|\d{3})\s*(\??)", tags.get(f"{color}elo", ""))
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


def site(tags: Tags) -> Site | None:
    # Broadcasts and studies are hosted on Lichess but were not played there.
    for name in ("site", "link"):
        value = tags.get(name, "").lower()
        if "chess.com" in value and "/events" not in value:
            return "chesscom"
        if "lichess" in value and not re.search("/(study|broadcast)/", value):
            return "lichess"
    return None


def is_over_the_board(tags: Tags) -> bool:
    if site(tags):
        return False
    place = known(tags, "site")
    at_a_venue = place is not None and not re.search(r"://|www\.|online|internet", place, re.I)
    return at_a_venue or any(name in tags for name in ("whitefideid", "broadcastname", "gameurl"))


def chesscom_path(tags: Tags) -> str | None:
    found = _CHESSCOM_PATH.search(tags.get("link", ""))
    return found[1] if found else None


def lichess_id(tags: Tags) -> str | None:
    found = _LICHESS_ID.search(tags.get("site", ""))
    return found[1] if found else None


def time_control(tags: Tags, first_clock: float | None = None) -> TimeControl | None:
    text = tags.get("timecontrol", "")
    if text == "-" and site(tags) == "lichess":
        return TimeControl(0, daily=True)
    if days := re.match(r"(\d{1,2}) days?", text):
        return TimeControl(int(days[1]) * 86400, daily=True)
    if minutes := _IN_MINUTES.fullmatch(text):
        return TimeControl(int(minutes[1]) * 60, int(minutes[2] or 0))
    period = _PERIOD.fullmatch(text)
    if not period:
        return None
    initial, increment = int(period[2]), float(period[3] or 0)
    if period[1] == "1" and initial >= 3600:
        return TimeControl(initial, daily=True)
    # People type "3+2" and "90+30" for minutes; the sites always write seconds.
    if first_clock and initial:
        in_minutes = first_clock > 8 * initial + increment
    elif site(tags):
        in_minutes = initial < _SHORTEST_BASE_SECONDS
    else:
        in_minutes = initial < 30 or (initial <= 120 and increment >= 10)
    initial *= 60 if in_minutes else 1
    return TimeControl(initial, increment) if initial or increment else None


def played_on(tags: Tags) -> date | None:
    for name in ("utcdate", "date"):
        if found := re.match(r"(\d{4})[./-](\d\d?|\?\?)[./-](\d\d?|\?\?)", tags.get(name, "")):
            try:
                return date(*(1 if part == "??" else int(part) for part in found.groups()))
            except ValueError:
                continue
    return None


def ending(tags: Tags) -> Ending:
    text = tags.get("termination", "").lower()
    # Chess.com's sentence starts with the winner's name, which may hold any word.
    if re.search(r"^time forfeit|on time$|by timeout", text):
        return "time"
    return "abandoned" if text.endswith("abandoned") else "normal"


def start_position(tags: Tags) -> chess.Board:
    variant = re.sub(r"[\s_-]", "", tags.get("variant", "").lower())
    if variant not in _STANDARD | _CHESS960:
        raise variant_refusal(tags["variant"])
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
