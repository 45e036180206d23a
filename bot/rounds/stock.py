"""Which games are fit for a round, and how many to keep ready."""

import math
from bisect import bisect
from enum import Enum, auto

from games.game import Game, Speed
from models.rating.ratings import HIGHEST_RATING, LOWEST_RATING

MIN_PLIES, MAX_PLIES = 30, 300
_BAND_EDGES = (1200, 1500, 1800, 2100)
_SPEEDS: tuple[Speed, ...] = ("bullet", "blitz", "rapid")
# The stock is kept even over speeds and rating bands. A shelf is one pair of them.
Shelf = tuple[str | None, int]
SHELVES = [(speed, band) for speed in _SPEEDS for band in range(len(_BAND_EDGES) + 1)]
_LEAST_ON_A_SHELF, _MOST_ON_A_SHELF = 4, 400


class Flaw(Enum):
    NOT_STANDARD = auto()
    ENGINE_ACCOUNT = auto()
    UNRATED = auto()
    RATING_OUT_OF_RANGE = auto()
    PROVISIONAL = auto()
    TOO_SHORT = auto()
    TOO_LONG = auto()
    NO_RESULT = auto()


def flaw_in(game: Game) -> Flaw | None:
    players = (game.white, game.black)
    found = {
        Flaw.NOT_STANDARD: not game.is_standard,
        Flaw.ENGINE_ACCOUNT: any(each.title == "BOT" for each in players),
        Flaw.UNRATED: any(each.rating is None for each in players),
        Flaw.RATING_OUT_OF_RANGE: not all(
            LOWEST_RATING <= (each.rating or 0) <= HIGHEST_RATING for each in players
        ),
        Flaw.PROVISIONAL: any(each.provisional for each in players),
        Flaw.TOO_SHORT: len(game.moves) < MIN_PLIES,
        Flaw.TOO_LONG: len(game.moves) > MAX_PLIES,
        Flaw.NO_RESULT: game.result == "*",
    }
    return next((flaw for flaw, is_there in found.items() if is_there), None)


def mean_rating(game: Game) -> int:
    return ((game.white.rating or 0) + (game.black.rating or 0) + 1) // 2


def band_of(rating: int) -> int:
    return bisect(_BAND_EDGES, rating)


def shelf_size(games_a_day: int) -> int:
    """Enough for a day's demand, should Lichess be away that long."""
    return min(max(math.ceil(games_a_day / len(SHELVES)), _LEAST_ON_A_SHELF), _MOST_ON_A_SHELF)
