"""Guessed ratings as plain values, so that front ends can use them without loading a model."""

from dataclasses import dataclass, replace

import chess

from games.game import Site, Speed

LOWEST_RATING, HIGHEST_RATING = 100, 3500
MIN_PLIES = 10


def trained_speed(speed: Speed | None) -> str:
    """The nearest speed with enough games to fit on."""
    nearest = {"ultrabullet": "bullet", "classical": "rapid", "correspondence": "rapid"}
    return nearest.get(speed, speed) if speed else "any"


@dataclass(frozen=True, slots=True)
class Line:
    """Takes a rating from one site's scale to the other's."""

    slope: float = 1
    offset: float = 0

    def __call__(self, rating: float) -> int:
        return round(min(HIGHEST_RATING, max(LOWEST_RATING, self.slope * rating + self.offset)))

    def inverse(self) -> "Line":
        return Line(1 / self.slope, -self.offset / self.slope)


@dataclass(frozen=True, slots=True)
class Estimate:
    """A guess and its central 80% range."""

    guess: int
    low: int
    high: int

    def through(self, line: Line) -> "Estimate":
        return Estimate(line(self.guess), line(self.low), line(self.high))


@dataclass(frozen=True, slots=True)
class TellingMove:
    """A move that shifted its player's guess by `points`."""

    ply: int
    points: int


@dataclass(frozen=True, slots=True)
class Ratings:
    """`line` holds White's and Black's guess after each ply. `to_other` leads to the other site."""

    scale: Site
    white: Estimate
    black: Estimate
    average: Estimate
    to_other: Line | None = None
    line: tuple[tuple[int, int], ...] = ()
    telling: tuple[TellingMove, ...] = ()

    def side(self, color: chess.Color) -> Estimate:
        return self.white if color == chess.WHITE else self.black

    def conversion(self, scale: Site) -> Line | None:
        return Line() if scale == self.scale else self.to_other

    def on(self, scale: Site | None) -> "Ratings":
        """On that scale, if the model knows it."""
        convert = self.to_other
        if scale is None or scale == self.scale or convert is None:
            return self
        return Ratings(
            scale,
            self.white.through(convert),
            self.black.through(convert),
            self.average.through(convert),
            convert.inverse(),
            tuple((convert(white), convert(black)) for white, black in self.line),
            tuple(
                replace(each, points=round(each.points * convert.slope)) for each in self.telling
            ),
        )
