"""Guessed ratings as plain values, so that front ends can use them without loading a model."""

import math
from dataclasses import dataclass, replace

import chess

from games.game import Speed
from models.scales import Scale, convert, floor_of, spread

LOWEST_RATING, HIGHEST_RATING = 100, 3500
MIN_PLIES = 10
# How many SDs each end of a central 80% range lies from the middle.
Z_80 = 1.2816


def trained_speed(speed: Speed | None) -> str:
    """The nearest speed with enough games to fit on."""
    nearest = {"ultrabullet": "bullet", "classical": "rapid", "correspondence": "rapid"}
    return nearest.get(speed, speed) if speed else "any"


def whole_rating(rating: float, scale: Scale | None = None) -> int:
    lowest = floor_of(scale) if scale == "fide" else LOWEST_RATING
    return round(min(HIGHEST_RATING, max(lowest, rating)))


@dataclass(frozen=True, slots=True)
class Estimate:
    """A guess and its central 80% range."""

    guess: int
    low: int
    high: int

    def converted(
        self, source: Scale, target: Scale, speed: Speed | None, players: int = 1
    ) -> "Estimate":
        """The range also takes in how much people differ between the scales."""
        if source == target:
            return self
        guess, low, high = (
            convert(each, source, target, speed) for each in (self.guess, self.low, self.high)
        )
        doubt = Z_80 * spread(source, target, speed) / math.sqrt(players)
        ends = guess - math.hypot(guess - low, doubt), guess + math.hypot(high - guess, doubt)
        return Estimate(*(whole_rating(max(each, floor_of(target))) for each in (guess, *ends)))


@dataclass(frozen=True, slots=True)
class TellingMove:
    """A move that shifted its player's guess by `points`."""

    ply: int
    points: int


@dataclass(frozen=True, slots=True)
class Ratings:
    """`line` holds White's and Black's guess after each ply.

    Converted ratings keep their `original`, so that converting again widens no range twice.
    `elsewhere` are the guesses had the game been played on other sites, which need no converting.
    """

    scale: Scale
    white: Estimate
    black: Estimate
    average: Estimate
    line: tuple[tuple[int, int], ...] = ()
    telling: tuple[TellingMove, ...] = ()
    speed: Speed | None = None
    original: "Ratings | None" = None
    elsewhere: "tuple[Ratings, ...]" = ()

    def side(self, color: chess.Color) -> Estimate:
        return self.white if color == chess.WHITE else self.black

    def on(self, scale: Scale | None) -> "Ratings":
        if scale is None or scale == self.scale:
            return self
        if self.original:
            return self.original.on(scale)
        if there := next((each for each in self.elsewhere if each.scale == scale), None):
            return replace(there, original=self)

        def across(rating: float) -> int:
            return whole_rating(convert(rating, self.scale, scale, self.speed))

        middle = self.average.guess
        slope = (across(middle + 100) - across(middle - 100)) / 200
        return Ratings(
            scale,
            self.white.converted(self.scale, scale, self.speed),
            self.black.converted(self.scale, scale, self.speed),
            self.average.converted(self.scale, scale, self.speed, players=2),
            tuple((across(white), across(black)) for white, black in self.line),
            tuple(replace(each, points=round(each.points * slope)) for each in self.telling),
            self.speed,
            self,
        )
