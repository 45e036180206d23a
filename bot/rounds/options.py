"""What a starter may ask of a round."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_args

from games.errors import InputError
from games.game import Speed
from models.rating.ratings import HIGHEST_RATING, LOWEST_RATING

SHORTEST_SECONDS, LONGEST_SECONDS = 15, 3600
MOST_ROUNDS = 100
_NARROWEST_BAND = 300
_BAND = r"(\d{3,4})\s*(?:[-–—]|to)\s*(\d{3,4})|(\d{3,4})\s*\+|(?:<|u|under)\s*(\d{3,4})"
_LENGTH = r"(\d{1,5})\s*(s|secs?|seconds?|m|mins?|minutes?)?"


@dataclass(frozen=True)
class Options:
    speed: Speed | None = None
    band: tuple[int, int] | None = None
    seconds: int | None = None
    rounds: int = 1

    def __post_init__(self) -> None:
        if self.band and self.band[1] - self.band[0] < _NARROWEST_BAND:
            raise InputError(f"A rating band must be at least {_NARROWEST_BAND} points wide.")
        if self.seconds is not None and not SHORTEST_SECONDS <= self.seconds <= LONGEST_SECONDS:
            raise InputError(
                f"A round lasts from {SHORTEST_SECONDS} seconds to {LONGEST_SECONDS // 60} minutes."
            )
        if not 1 <= self.rounds <= MOST_ROUNDS:
            raise InputError(f"A series has 1 to {MOST_ROUNDS} rounds.")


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


def parse_options(text: str) -> Options:
    """Any of `blitz 1200-1600 90s best of 3`, in any order."""
    patterns: dict[str, tuple[str, Callable[[str], object]]] = {
        "rounds": (
            r"(?:best[ _-]?of|bo)[:= ]*\d{1,3}",
            lambda found: int(re.sub(r"\D", "", found)),
        ),
        "band": (_BAND, parse_band),
        "seconds": (_LENGTH, parse_length),
        "speed": ("|".join(get_args(Speed)), str),
    }
    rest = re.sub(r"\b(?:speed|band|rating|length)\b[:=]?|,", " ", text.lower())
    chosen: dict[str, Any] = {}
    for name, (pattern, parse) in patterns.items():
        if found := re.search(rf"(?<!\S)(?:{pattern})(?!\S)", rest):
            chosen[name] = parse(found[0])
            rest = rest.replace(found[0], " ", 1)
    if rest.strip():
        raise InputError(
            f"I do not understand “{rest.split()[0][:20]}”. A round takes a speed, a rating band, "
            "a length and a number of rounds, as in: blitz 1200-1600 90s best of 3."
        )
    return Options(**chosen)
