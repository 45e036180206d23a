"""Reads what people type for a round: its options, and a guess."""

import re
import unicodedata
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any, get_args

from bot.features.servers.rules.options import (
    LONGEST_SECONDS,
    MOST_ROUNDS,
    NARROWEST_BAND,
    SHORTEST_SECONDS,
    Options,
)
from games.errors import InputError
from games.game import Speed
from models.rating.ratings import HIGHEST_RATING, LOWEST_RATING
from models.scales import Scale

_BAND = r"(\d{3,4})\s*(?:[-–—]|to)\s*(\d{3,4})|(\d{3,4})\s*\+|(?:<|u|under)\s*(\d{3,4})"
_LENGTH = r"(\d{1,5})\s*(s|secs?|seconds?|m|mins?|minutes?)?"
BEST_OF = r"(?:best[ _-]?of|bo)[:= ]*\d{1,3}"
_FILLER = r"\b(?:speed|band|rating|length|site|scale|please|pls)\b[:=]?|,|[.!?…]+(?!\S)"
_SITES: dict[Scale, str] = {
    "lichess": r"lichess(?:\.org)?",
    "chesscom": r"chess[. -]?com",
    "fide": r"fide|otb|over[ -]the[ -]board",
}


def checked(options: Options) -> Options:
    band, seconds = options.band, options.seconds
    if band and band[1] - band[0] < NARROWEST_BAND:
        raise InputError(f"A rating band must be at least {NARROWEST_BAND} points wide.")
    if seconds is not None and not SHORTEST_SECONDS <= seconds <= LONGEST_SECONDS:
        raise InputError(
            f"A round lasts from {SHORTEST_SECONDS} seconds to {LONGEST_SECONDS // 60} minutes."
        )
    if not 1 <= options.rounds <= MOST_ROUNDS:
        raise InputError(f"A series has 1 to {MOST_ROUNDS} rounds.")
    return options


def parse_band(text: str) -> tuple[int, int]:
    found = re.fullmatch(_BAND, text.strip().lower())
    if not found:
        raise InputError("Write a rating band as 1200-1600, 2000+ or <1200.")
    low, high = (
        int(found[1] or found[3] or LOWEST_RATING),
        int(found[2] or found[4] or HIGHEST_RATING),
    )
    return min(low, high), max(low, high)


def parse_length(text: str) -> int:
    found = re.fullmatch(_LENGTH, text.strip().lower())
    if not found:
        raise InputError("Write a round's length as 90s or 2m.")
    return int(found[1]) * (60 if (found[2] or "s")[0] == "m" else 1)


def parse_site(text: str) -> Scale:
    for site, pattern in _SITES.items():
        if re.fullmatch(pattern, text.strip().lower()):
            return site
    raise InputError("The site must be lichess, chesscom, or fide for over-the-board games.")


def parse_options(text: str) -> Options:
    """Any of `blitz chesscom 1200-1600 90s best of 3`, in any order."""
    chosen, unread = read_options(text)
    if unread:
        raise InputError(
            f"{not_understood(unread)} A round takes a speed, a site, a rating band, "
            "a length and a number of rounds, as in: blitz chesscom 1200-1600 90s best of 3."
        )
    return checked(Options(**chosen))


def parse_practice_options(text: str) -> Options:
    """A speed and a site. Other words are chat, unless one is a mistyped option."""
    chosen, unread = read_options(text)
    if _like(unread):
        raise InputError(not_understood(unread))
    return Options(chosen.get("speed"), site=chosen.get("site"))


def _like(word: str) -> list[str]:
    return get_close_matches(word, [*get_args(Speed), *_SITES, "best of"], 1, 0.7)


def not_understood(unread: str) -> str:
    hint = "".join(f" Did you mean {each}?" for each in _like(unread))
    return f"I do not understand “{unread}”.{hint}"


def read_options(text: str, rounds: str = BEST_OF) -> tuple[dict[str, Any], str]:
    """With the first word that is none of them."""
    patterns: dict[str, tuple[str, Callable[[str], object]]] = {
        "rounds": (rounds, lambda found: int(re.sub(r"\D", "", found))),
        "band": (_BAND, parse_band),
        "seconds": (_LENGTH, parse_length),
        "speed": ("|".join(get_args(Speed)), str),
        "site": ("|".join(_SITES.values()), parse_site),
    }
    rest = re.sub(_FILLER, " ", text.lower())
    chosen: dict[str, Any] = {}
    for name, (pattern, parse) in patterns.items():
        if found := re.search(rf"(?<!\S)(?:{pattern})(?!\S)", rest):
            chosen[name] = parse(found[0])
            rest = rest.replace(found[0], " ", 1)
    return chosen, rest.split()[0][:20] if rest.strip() else ""


def parse_guess(text: str) -> int:
    """Takes 1450, 1,450, 1 450, ~1450, 1450 elo or 1.45k."""
    plain = unicodedata.normalize("NFKC", text).lower().strip()
    found = re.fullmatch(
        r"~?\s*(?:(\d[,.' ]?\d{3}|\d{3})|(\d(?:[.,]\d{1,3})?)k)\s*(?:elo)?[.!?]*", plain
    )
    if found:
        thousands = found[2] and float(found[2].replace(",", "."))
        guess = round(thousands * 1000) if thousands else int(re.sub(r"\D", "", found[1] or "0"))
        if LOWEST_RATING <= guess <= HIGHEST_RATING:
            return guess
    raise InputError(
        f"A guess is one rating from {LOWEST_RATING} to {HIGHEST_RATING}, such as 1450."
    )
