"""What revealed rounds came to."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.features.rounds.rules.guesses import Guess, GuesserKind, Standing
from bot.features.rounds.rules.periods import ALL_TIME
from bot.features.rounds.rules.round import Round


@dataclass(frozen=True)
class Result:
    """`totals` are the leaders of its series, if that keeps score.

    `submitter` is the member whose game it was.
    """

    round: Round
    guesses: list[Guess]
    totals: list[Standing]
    submitter: int | None = None

    @property
    def is_off_the_boards(self) -> bool:
        """Though anyone could play it."""
        return not self.round.mode.invited_only and ALL_TIME not in self.round.periods

    @property
    def unranked(self) -> list[Guess]:
        return [each for each in self.guesses if not each.ranked]

    @property
    def has_members(self) -> bool:
        return any(each.kind == "discord" for each in self.guesses)

    def series_place(self, row: Standing) -> int:
        """Of equal points, the closer guesses come first."""
        mark = row.points, -row.error
        return 1 + sum((each.points, -each.error) > mark for each in self.totals)

    def closest(self, kind: GuesserKind) -> list[Guess]:
        own = (each for each in self.guesses if each.kind == kind and each.ranked)
        return sorted(own, key=lambda each: self.miss(each.guess))

    def place_of(self, guess: Guess) -> int:
        """Equal misses share a place."""
        miss = self.miss(guess.guess)
        return 1 + sum(self.miss(each.guess) < miss for each in self.closest(guess.kind))

    def beat_the_model(self, kind: GuesserKind) -> list[Guess]:
        limit = self.miss(self.round.model)
        return [each for each in self.closest(kind) if self.miss(each.guess) < limit]

    def guess_by(self, kind: GuesserKind, member: int) -> Guess | None:
        return next(
            (each for each in self.guesses if (each.kind, each.member) == (kind, member)), None
        )

    def miss(self, guess: int) -> int:
        return abs(guess - self.round.answer)


class Rung(NamedTuple):
    """A place on a board, and the mean that it is ranked by. Place 0 is none yet."""

    place: int
    mean: int


@dataclass(frozen=True)
class BoardMove:
    """With no `before`, the round was the member's first on that board."""

    before: Rung | None
    after: Rung


@dataclass(frozen=True)
class MyResult:
    result: Result
    own: Guess
    move: BoardMove | None
    # For a place on the season's board.
    least_rounds: int = 1

    @property
    def place(self) -> int:
        return self.result.place_of(self.own)
