"""A game's review as plain facts, which front ends can word without loading a model."""

from dataclasses import dataclass, field
from typing import Literal

import chess

from games.game import Game, Speed
from models.rating.ratings import HIGHEST_RATING
from models.scales import Scale, convert, floor_of
from models.tactics.facts import Cause, Draw, Explanation, Fault, Placed, Theme

# A shorter game shows too little of how well anyone plays.
Label = Literal[
    "book", "forced", "best", "good", "inaccuracy", "mistake", "blunder", "miss", "great",
    "brilliant",
]  # fmt: skip
Standing = Literal["winning", "better", "level", "worse", "losing"]
Finish = Literal["mate", "time", "abandoned", "resignation", "draw", "unfinished"] | Draw
_STANDINGS: tuple[tuple[int, Standing], ...] = (
    (75, "winning"), (60, "better"), (40, "level"), (25, "worse"),
)  # fmt: skip
# The Lichess ratings of `MoveNote.chance_by_rating`.
LICHESS_LEVELS = (800, 1200, 1600, 2000, 2400)
FAULTS: tuple[Label, ...] = ("inaccuracy", "mistake", "blunder")
SLIPS: tuple[Label, ...] = (*FAULTS, "miss")
PRAISE: tuple[Label, ...] = ("great", "brilliant")
MARKS: dict[Label | None, str] = {
    "inaccuracy": "?!",
    "mistake": "?",
    "blunder": "??",
    "great": "!",
    "brilliant": "!!",
}


@dataclass(frozen=True, slots=True)
class PlayedLike:
    """A side is None where the game shows too little of it.

    `is_rough` without evals: the move model and the result then stand in for accuracy.
    """

    white: int | None
    black: int | None
    scale: Scale
    is_rough: bool = False

    def side(self, color: chess.Color, scale: Scale, speed: Speed | None = None) -> int | None:
        """To the nearest ten: one game says nothing finer."""
        if (own := self.white if color else self.black) is None:
            return None
        rating = convert(own, self.scale, scale, speed)
        return 10 * round(min(HIGHEST_RATING, max(floor_of(scale), rating)) / 10)


def standing(chance: float) -> Standing:
    """For winning chances out of 100."""
    return next((name for least, name in _STANDINGS if chance > least), "losing")


@dataclass(frozen=True, slots=True)
class ClockFact:
    """`seconds` is the time that was left in time trouble, and otherwise the time spent."""

    kind: Literal["haste", "time trouble", "long think"]
    ply: int
    seconds: float


@dataclass(frozen=True, slots=True)
class MoveNote:
    """Moves are UCI. Only a move that was explained has a `fault` or a `gain`."""

    label: Label | None
    # The mover's winning chances, out of 100.
    before: float | None = None
    after: float | None = None
    # How often players of the mover's level choose this move, and their favourite.
    chance: float | None = None
    usual: str | None = None
    better: str | None = None
    better_chance: float | None = None
    # Whether a search found the better move, or else this one, to be far ahead of all others.
    is_only_move: bool = False
    is_engines_choice: bool = False
    is_theory: bool = False
    fault: Fault | None = None
    # What a sound move achieves, the piece that it gives up, and the chances after the usual move.
    gain: Explanation | None = None
    offered: Placed | None = None
    after_usual: float | None = None
    clock: ClockFact | None = None
    # After a last move that is no slip: the mate or the material that was coming anyway.
    sequel: Explanation | None = None
    # The leading moves' shares, in thousandths, at each of the commentary's `levels`.
    by_rating: dict[str, tuple[int, ...]] = field(default_factory=dict)
    chance_by_rating: tuple[float, ...] = ()

    @property
    def cause(self) -> Cause | None:
        return self.fault.cause if self.fault else None

    @property
    def punishment(self) -> Explanation:
        return self.fault.refutation if self.fault else self.sequel or Explanation()

    @property
    def refutation(self) -> tuple[str, ...]:
        return self.punishment.line

    @property
    def themes(self) -> tuple[Theme, ...]:
        return self.punishment.themes

    @property
    def better_line(self) -> tuple[str, ...]:
        line = self.fault.better.line if self.fault else ()
        return line or ((self.better,) if self.better else ())


@dataclass(frozen=True, slots=True)
class Moment:
    ply: int
    good: bool


@dataclass(frozen=True, slots=True)
class Story:
    """How a game was won or lost. `first` and `last` are White's winning chances at its ends.

    `thrown` is the last move that let a win go, by a side that did not win after all.
    `left_theory` says that the turning point was the first move out of the book.
    """

    finish: Finish
    winner: chess.Color | None = None
    first: float | None = None
    last: float | None = None
    # The side that was winning at some point and did not win.
    had_a_win: chess.Color | None = None
    thrown: int | None = None
    left_theory: bool = False
    long_think: ClockFact | None = None


@dataclass(frozen=True, slots=True)
class Commentary:
    """`moments` are in the order of play. `levels` are ratings on `scale`.

    `worst` is the ply of the `turning_point`, else of the costliest slip, and `highlight` that of
    the best move found. They are the moments that a card shows.
    """

    moves: tuple[MoveNote, ...]
    moments: tuple[Moment, ...]
    story: Story
    turning_point: int | None = None
    worst: int | None = None
    highlight: int | None = None
    levels: tuple[int, ...] = ()
    scale: Scale = "lichess"

    def moment_at(self, ply: int | None) -> Moment | None:
        return next((each for each in self.moments if each.ply == ply), None)

    def moments_for(self, game: Game, side: chess.Color | None) -> list[Moment]:
        """That side's own come first."""
        return sorted(self.moments, key=lambda each: game.mover(each.ply) != side)
