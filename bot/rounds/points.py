"""What a guess may be, and what it is worth."""

import re
import unicodedata

from games.errors import InputError
from models.rating.ratings import HIGHEST_RATING, LOWEST_RATING

MOST_POINTS = 1000
_HALF_POINTS_ERROR = 200
# A board ranks by mean points, counting these poor rounds too, so that one lucky guess is not top.
PHANTOM_ROUNDS, PHANTOM_POINTS = 4, 300


def points(error: int) -> int:
    return round(MOST_POINTS / (1 + (error / _HALF_POINTS_ERROR) ** 2))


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
