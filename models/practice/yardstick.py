"""How often players of a level go wrong on just such an occasion, by a fitted table."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from pydantic import TypeAdapter

from models.practice.habits import Count, Habit
from models.practice.occasions import Occasion
from models.shipped import YARDSTICK


@dataclass(frozen=True)
class Rate:
    """A logistic regression on an occasion's traits.

    `spread` is how much more a game's count varies than if its occasions were independent.
    """

    intercept: float
    weights: tuple[float, ...]
    spread: float = 1

    def chance(self, traits: tuple[float, ...]) -> float:
        logit = self.intercept + sum(w * t for w, t in zip(self.weights, traits, strict=True))
        return 1 / (1 + math.exp(-logit))


Yardstick = dict[Habit, Rate]
YARDSTICKS: TypeAdapter[Yardstick] = TypeAdapter(Yardstick)


@cache
def shipped_yardstick() -> Yardstick:
    return YARDSTICKS.validate_json(YARDSTICK.read_bytes())


def counted(occasions: Iterable[Occasion], yardstick: Yardstick) -> dict[Habit, Count]:
    counts: dict[Habit, Count] = {}
    for each in occasions:
        if rate := yardstick.get(each.habit):
            count = Count(1, int(each.went_wrong), rate.chance(each.traits))
            counts[each.habit] = counts.get(each.habit, Count()) + count
    return counts
