"""Converts ratings between Lichess, Chess.com and FIDE, by what the same people are rated on each.

The knots are fitted to ChessGoals' rating comparison (July 2026), and FIDE's foot also to
ChessDojo's members. The spreads are from Menak49/chess-elo-drift. docs/scales.md has the method.
"""

from bisect import bisect
from datetime import date
from typing import Literal

from games.game import SITE_NAMES, Game, Speed

Scale = Literal["lichess", "chesscom", "fide"]
SCALE_NAMES: dict[Scale, str] = {
    "lichess": SITE_NAMES["lichess"],
    "chesscom": SITE_NAMES["chesscom"],
    "fide": "FIDE",
}
FIDE_FLOOR = 1400
_FIDE_RESCALED_ON = date(2024, 3, 1)

# Each column is one strength. The first two bend to the sites' floors, and the last extends
# the trend: nobody has measured there.
_KNOTS: dict[tuple[Scale, str], tuple[int, ...]] = {
    ("chesscom", "bullet"): (100, 380, 550, 925, 1290, 1690, 2110, 2530, 2915, 3900),
    ("chesscom", "blitz"): (100, 300, 500, 1000, 1400, 1800, 2200, 2600, 3000, 4000),
    ("chesscom", "rapid"): (100, 560, 815, 1255, 1580, 1870, 2110, 2300, 2430, 3100),
    ("lichess", "bullet"): (400, 880, 1060, 1370, 1660, 1970, 2298, 2632, 2970, 3820),
    ("lichess", "blitz"): (400, 900, 1090, 1425, 1688, 1950, 2210, 2475, 2745, 3420),
    ("lichess", "rapid"): (400, 1080, 1290, 1620, 1850, 2065, 2262, 2445, 2615, 3300),
    ("lichess", "classical"): (400, 1300, 1505, 1690, 1857, 2035, 2205, 2352, 2465, 3100),
    # Below the floor these only keep the curve rising.
    ("fide", "classical"): (400, 1000, 1220, 1495, 1672, 1852, 2078, 2298, 2485, 3100),
}
# The SD of people's ratings about the curve, in the target's points, for fast and slow games.
# Nobody has measured FIDE's, so it borrows that of Lichess, whose points are about as large.
_SPREADS: dict[Scale, tuple[int, int]] = {
    "chesscom": (187, 242),
    "lichess": (117, 164),
    "fide": (164, 164),
}


def convert(rating: float, source: Scale, target: Scale, speed: Speed | None) -> int:
    """What people with that rating typically have on the other scale. No speed means blitz."""
    if source == target:
        return round(rating)
    return round(max(along_curve(rating, source, target, speed), floor_of(target)))


def along_curve(rating: float, source: Scale, target: Scale, speed: Speed | None) -> float:
    """The same, unrounded, and going on below the target's floor."""
    given, wanted = _knots(source, speed), _knots(target, speed)
    above = min(max(bisect(given, rating), 1), len(given) - 1)
    share = (rating - given[above - 1]) / (given[above] - given[above - 1])
    return wanted[above - 1] + share * (wanted[above] - wanted[above - 1])


def floor_of(scale: Scale) -> int:
    return {"lichess": 400, "chesscom": 100, "fide": FIDE_FLOOR}[scale]


def spread(source: Scale, target: Scale, speed: Speed | None) -> int:
    """How much people with one rating on `source` differ on `target`, as an SD."""
    fast, slow = _SPREADS[target]
    return fast if source != "fide" and _pace(speed) in ("bullet", "blitz") else slow


def listed_scale(game: Game) -> Scale | None:
    """The scale of the ratings in the game's tags, where that is known."""
    return "fide" if game.over_the_board else game.site


def conversion_speed(game: Game) -> Speed | None:
    return game.speed or ("classical" if game.over_the_board else None)


def on_todays_scale(rating: int, game: Game) -> int:
    """FIDE lifted every rating under 2000 in March 2024."""
    is_old = game.over_the_board and game.played_on and game.played_on < _FIDE_RESCALED_ON
    return round(0.6 * rating + 800) if is_old and rating < 2000 else rating


def _pace(speed: Speed | None) -> str:
    nearest = {None: "blitz", "ultrabullet": "bullet", "correspondence": "classical"}
    return nearest.get(speed, str(speed))


def _knots(scale: Scale, speed: Speed | None) -> tuple[int, ...]:
    slowest = _KNOTS.get((scale, "classical")) or _KNOTS[scale, "rapid"]
    return _KNOTS.get((scale, _pace(speed)), slowest)
