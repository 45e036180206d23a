"""What a leaderboard and a member's record hold."""

import statistics
from dataclasses import dataclass
from typing import Literal, NamedTuple

from bot.features.rounds.rules.guesses import Standing
from bot.features.rounds.rules.periods import Ranking
from bot.features.seasons.rules.seasons import Season

# Posted buttons carry a kind's index, so a new one goes last.
BoardKind = Literal["week", "season", "all", "daily", "streaks"]
LEAST_ROUNDS_A_WEEK = 3


class Streak(NamedTuple):
    rank: int
    member: int
    name: str
    days: int
    best: int
    played: int


@dataclass(frozen=True)
class StreakBoard:
    """`rows` are one page's, with the asker's wherever it ranks."""

    rows: list[Streak]
    players: int
    page: int
    pages: int


@dataclass(frozen=True)
class Leaderboard:
    """`rows` are one page's, with the model's and the asker's wherever they rank.

    `server` is the record of the members' median. Pages count from 0.
    """

    season: Season
    ranking: Ranking
    rows: list[Standing]
    server: Standing | None
    players: int
    page: int
    pages: int
    asker_sits_out: bool


@dataclass(frozen=True)
class Record:
    """A member's ranked rounds, oldest first: the answer, their guess, the model's."""

    rounds: list[tuple[int, int, int]]
    streak: int
    best_streak: int = 0
    titles: int = 0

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
