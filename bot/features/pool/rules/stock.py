"""Which games are fit for a round, and how many to keep ready."""

import math
from bisect import bisect
from enum import Enum, auto

from games.game import Game, Speed
from models.rating.ratings import HIGHEST_RATING, LOWEST_RATING
from models.scales import Scale, convert, listed_scale, on_todays_scale

MIN_PLIES, MAX_PLIES = 30, 300
# On Lichess's scale.
_BAND_EDGES = (1200, 1500, 1800, 2100)
TOP_BAND = len(_BAND_EDGES)
_SPEEDS: tuple[Speed, ...] = ("bullet", "blitz", "rapid")
# Each site's stock is kept even over speeds and rating bands. A shelf is one pair of them.
Shelf = tuple[str | None, int]
SHELVES: list[Shelf] = [(speed, band) for speed in _SPEEDS for band in range(TOP_BAND + 1)]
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
    """On the game's own scale, as that stands today."""
    white, black = (on_todays_scale(each.rating or 0, game) for each in (game.white, game.black))
    return (white + black + 1) // 2


def own_scale(game: Game) -> Scale:
    return listed_scale(game) or "lichess"


def band_of(rating: int) -> int:
    return bisect(_BAND_EDGES, rating)


def shelf_for(scale: Scale, speed: Speed | None, rating: int) -> Shelf:
    return speed, band_of(convert(rating, scale, "lichess", speed))


def shelf_of(game: Game) -> Shelf:
    return shelf_for(own_scale(game), game.speed, mean_rating(game))


def shelf_size(games_a_day: int) -> int:
    """Enough for a day's demand, should the sites be away that long."""
    return min(max(math.ceil(games_a_day / len(SHELVES)), _LEAST_ON_A_SHELF), _MOST_ON_A_SHELF)
