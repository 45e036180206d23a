"""The ladder on which servers meet, by how their crowd's median does against the model."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from bot.features.rounds.rules.guesses import Guess

PREFIX = "ladder-"
SMALLEST_CROWD, FEWEST_ROUNDS = 3, 10
SHORTEST_NAME, LONGEST_NAME = 2, 32


@dataclass(frozen=True)
class Rung:
    """`lead` is the points that the median earned over the model, on the same rounds."""

    guild: int
    name: str
    rounds: int
    lead: int
    wins: int
    losses: int

    @property
    def edge(self) -> float:
        return self.lead / self.rounds


@dataclass(frozen=True)
class Ladder:
    """`own` is the asking server, if it has joined. It is in `ranked` once it has played enough."""

    ranked: list[Rung]
    own: Rung | None


def periods_for(guesses: Sequence[Guess], *, is_submitted: bool, now: float) -> tuple[str, ...]:
    """Of a ranked round. Someone in the server knows the answer to a submitted game."""
    crowd = sum(each.kind == "discord" and each.ranked for each in guesses)
    return periods_shown(now)[:1] if crowd >= SMALLEST_CROWD and not is_submitted else ()


def periods_shown(now: float) -> tuple[str, ...]:
    """This month and the last, so that the ladder moves on and yet is never empty."""
    today = datetime.fromtimestamp(now, UTC)
    return tuple(f"{PREFIX}{day:%Y-%m}" for day in (today, today - timedelta(today.day)))


def ladder_of(rungs: Sequence[Rung], guild: int) -> Ladder:
    ranked = (each for each in rungs if each.rounds >= FEWEST_ROUNDS)
    return Ladder(
        sorted(ranked, key=lambda each: (-each.edge, -each.rounds, each.name)),
        next((each for each in rungs if each.guild == guild), None),
    )
