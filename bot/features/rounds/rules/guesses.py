"""Guesses, who makes them, and their sums."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bot.features.rounds.rules.points import points

GuesserKind = Literal["discord", "twitch", "host", "model", "median"]
# Member numbers of the guessers that have no account.
HOST_ID = MODEL_ID = DISCORD_MEDIAN_ID = 0
TWITCH_MEDIAN_ID = 1


@dataclass(frozen=True)
class Guess:
    """It is not `ranked` if its maker may have seen the answer. Then it never earns points.

    It is not `in_season` if its maker sits the season out.
    """

    kind: GuesserKind
    member: int
    name: str
    guess: int
    points: int | None = None
    ranked: bool = True
    in_season: bool = True


@dataclass(frozen=True)
class Standing:
    """One guesser's sums. `wins` and `losses` are against the model, on the rounds they played."""

    rank: int
    skill: float
    kind: GuesserKind
    member: int
    name: str
    rounds: int
    points: int
    error: int
    wins: int
    losses: int
    # Whether they have played enough rounds for a place. Those who have not come last.
    is_placed: bool = True

    @property
    def mean_error(self) -> int:
        return round(self.error / self.rounds)

    @property
    def ties(self) -> int:
        return self.rounds - self.wins - self.losses


def scored(guesses: Sequence[Guess], answer: int, model: int) -> list[Guess]:
    """The ranked guesses with their points, joined by the model's and each audience's median."""
    ranked = [each for each in guesses if each.ranked]
    if ranked:
        ranked.append(Guess("model", MODEL_ID, "The model", model))
    for kind, member in (("discord", DISCORD_MEDIAN_ID), ("twitch", TWITCH_MEDIAN_ID)):
        if values := [each.guess for each in ranked if each.kind == kind]:
            ranked.append(Guess("median", member, "The crowd", round(statistics.median(values))))
    return [replace(each, points=points(each.guess - answer)) for each in ranked]
