"""What revealed rounds came to."""

import statistics
from dataclasses import dataclass

from bot.rounds.guesses import Guess, GuesserKind, Standing
from bot.rounds.round import Round
from bot.rounds.seasons import ALL_TIME


@dataclass(frozen=True)
class Result:
    """`totals` are the leaders of its series, if that keeps score."""

    round: Round
    guesses: list[Guess]
    totals: list[Standing]

    @property
    def ended_too_early(self) -> bool:
        return self.round.mode.ranked and ALL_TIME not in self.round.periods

    @property
    def unranked(self) -> list[Guess]:
        return [each for each in self.guesses if not each.ranked]

    def closest(self, kind: GuesserKind) -> list[Guess]:
        own = (each for each in self.guesses if each.kind == kind and each.ranked)
        return sorted(own, key=lambda each: self.miss(each.guess))

    def beat_the_model(self, kind: GuesserKind) -> list[Guess]:
        limit = self.miss(self.round.model)
        return [each for each in self.closest(kind) if self.miss(each.guess) < limit]

    def guess_by(self, kind: GuesserKind, member: int) -> Guess | None:
        return next(
            (each for each in self.guesses if (each.kind, each.member) == (kind, member)), None
        )

    def miss(self, guess: int) -> int:
        return abs(guess - self.round.answer)


@dataclass(frozen=True)
class Leaderboard:
    """`rows` are the top ones, then the model's and the asker's if they rank lower.

    `server` is the record of the members' median.
    """

    season: int
    rows: list[Standing]
    server: Standing | None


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
