"""A game's review as plain values, so that front ends can show it without loading a model."""

from dataclasses import dataclass, field
from typing import Literal

import chess

from games.game import Speed
from models.rating.ratings import HIGHEST_RATING
from models.rating.scales import Scale, convert, floor_of

# A shorter game shows too little of how well anyone plays.
LEAST_PLIES = 20
Label = Literal[
    "book", "forced", "best", "good", "inaccuracy", "mistake", "blunder", "miss", "great",
    "brilliant",
]  # fmt: skip
# What a fault did, as far as that can be shown on the board.
Cause = Literal[
    "stalemate", "allowed mate", "missed mate", "hung piece", "allowed tactic", "lost material",
    "missed win",
]  # fmt: skip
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
    """`is_rough` without evals: the move model and the result then stand in for accuracy."""

    white: int
    black: int
    scale: Scale
    is_rough: bool = False

    def side(self, color: chess.Color, scale: Scale, speed: Speed | None = None) -> int:
        """To the nearest ten: one game says nothing finer."""
        rating = convert(self.white if color else self.black, self.scale, scale, speed)
        return 10 * round(min(HIGHEST_RATING, max(floor_of(scale), rating)) / 10)


@dataclass(frozen=True, slots=True)
class MoveNote:
    """`chance` is how often players of the mover's level choose it, and `usual` their favourite.

    Moves are UCI. Only a full review has `text` for every move, and `by_rating`: the leading
    moves' shares, in thousandths, at each of the commentary's `levels`.
    """

    label: Label | None
    chance: float | None = None
    usual: str | None = None
    better: str | None = None
    cause: Cause | None = None
    text: str | None = None
    by_rating: dict[str, tuple[int, ...]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Moment:
    """`text` names no player and no rating, so it gives no round away."""

    ply: int
    good: bool
    text: str


@dataclass(frozen=True, slots=True)
class Commentary:
    """`moments` are in the order of play, and the `turning_point` is the ply of one of them.

    `levels` are ratings on `scale`.
    """

    moves: tuple[MoveNote, ...]
    moments: tuple[Moment, ...]
    turning_point: int | None = None
    levels: tuple[int, ...] = ()
    scale: Scale = "lichess"

    def moment_at(self, ply: int | None) -> Moment | None:
        return next((each for each in self.moments if each.ply == ply), None)

    def best_moment(self) -> Moment | None:
        """The most praised of the good moments, else the hardest to find."""

        def merit(moment: Moment) -> tuple[bool, bool, float]:
            note = self.moves[moment.ply]
            return note.label == "brilliant", note.label == "great", -(note.chance or 1)

        return max((each for each in self.moments if each.good), key=merit, default=None)
