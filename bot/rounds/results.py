"""What revealed rounds came to."""

import statistics
from dataclasses import dataclass
from typing import NamedTuple

from bot.rounds.duels import Rivalry
from bot.rounds.guesses import Guess, GuesserKind, Standing
from bot.rounds.round import Round
from bot.rounds.season_terms import Season
from bot.rounds.seasons import ALL_TIME


@dataclass(frozen=True)
class Result:
    """`totals` are the leaders of its series, if that keeps score.

    `submitter` is the member whose game it was, and `rivalry` the duel that it is part of.
    """

    round: Round
    guesses: list[Guess]
    totals: list[Standing]
    submitter: int | None = None
    rivalry: Rivalry | None = None

    @property
    def ended_too_early(self) -> bool:
        return self.round.mode.ranked and ALL_TIME not in self.round.periods

    @property
    def unranked(self) -> list[Guess]:
        return [each for each in self.guesses if not each.ranked]

    @property
    def has_members(self) -> bool:
        return any(each.kind == "discord" for each in self.guesses)

    def series_place(self, row: Standing) -> int:
        """Equal points share a place."""
        return 1 + sum(each.points > row.points for each in self.totals)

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
    """A place on a board, and the mean that it is ranked by."""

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

    @property
    def place(self) -> int:
        return self.result.place_of(self.own)


@dataclass(frozen=True)
class Leaderboard:
    """`rows` are one page's, with the model's and the asker's wherever they rank.

    `server` is the record of the members' median. Pages count from 0.
    """

    season: Season
    rows: list[Standing]
    server: Standing | None
    players: int
    page: int
    pages: int


@dataclass(frozen=True)
class Record:
    """A member's ranked rounds, oldest first: the answer, their guess, the model's."""

    rounds: list[tuple[int, int, int]]
    streak: int

    @property
    def errors(self) -> list[tuple[int, int]]:
        """The member's and the model's, signed."""
        return [(guess - answer, model - answer) for answer, guess, model in self.rounds]

    @property
    def mean_errors(self) -> tuple[int, int]:
        own, model = (
            round(statistics.fmean(map(abs, each))) for each in zip(*self.errors, strict=True)
        )
        return own, model

    @property
    def bias(self) -> int:
        return round(statistics.fmean(own for own, _ in self.errors))

    @property
    def against_model(self) -> tuple[int, int, int]:
        """Wins, ties and losses."""
        wins = sum(abs(own) < abs(model) for own, model in self.errors)
        losses = sum(abs(own) > abs(model) for own, model in self.errors)
        return wins, len(self.rounds) - wins - losses, losses
