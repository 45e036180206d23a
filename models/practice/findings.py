"""Which of a player's habits stand out against their level, allowing for how many are tested."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist

from models.practice.habits import Count, Habit
from models.practice.yardstick import Yardstick

MOST_FINDINGS = 3
# How often a player with no such habit may be told of a weakness, and of a strength.
_FALSE_WEAKNESS, _FALSE_STRENGTH = 0.06, 0.03
# A habit shows in several games, and is large enough to be worth the work.
_FEWEST_GAMES, _LEAST_ODDS = 3, 1.4
_WITHOUT_THE_WORST = 2
# A habit that is expected less often than this can hardly show, and is not counted as a test.
_LEAST_EXPECTED = 0.5
_OTHER_COLOUR: dict[Habit, Habit] = {"as White": "as Black", "as Black": "as White"}


@dataclass(frozen=True, slots=True)
class Comparison:
    """`z` is positive where the player goes wrong more than their level, in standard errors."""

    habit: Habit
    count: Count
    z: float
    stands_out: bool


def compare(games: Sequence[Mapping[Habit, Count]], yardstick: Yardstick) -> list[Comparison]:
    """The worst first."""
    totals: dict[Habit, Count] = {}
    for game in games:
        for habit, count in game.items():
            totals[habit] = totals.get(habit, Count()) + count
    tests = max(1, sum(each.expected >= _LEAST_EXPECTED for each in totals.values()))
    worse, better = (
        NormalDist().inv_cdf(1 - rate / tests) for rate in (_FALSE_WEAKNESS, _FALSE_STRENGTH)
    )
    scores = {habit: _z(count, yardstick[habit].spread) for habit, count in totals.items()}

    def stands_out(habit: Habit) -> bool:
        z, count = scores[habit], totals[habit]
        # A run of losses with both colours says nothing about either.
        if habit in _OTHER_COLOUR and z * scores.get(_OTHER_COLOUR[habit], z) > 0:
            return False
        if z < 0:
            return -z >= better and _odds_ratio(count) <= 1 / _LEAST_ODDS
        counts = [game[habit] for game in games if habit in game]
        is_spread = _is_spread_over(counts, yardstick[habit].spread)
        return z >= worse and _odds_ratio(count) >= _LEAST_ODDS and is_spread

    found = (Comparison(each, totals[each], scores[each], stands_out(each)) for each in totals)
    return sorted(found, key=lambda each: -each.z)


def _is_spread_over(games: Sequence[Count], spread: float) -> bool:
    """Whether it shows in several games, and still does without the worst of them."""
    rest = sorted(games, key=lambda each: each.seen - each.expected)[:-1]
    if sum(each.seen > 0 for each in games) < _FEWEST_GAMES:
        return False
    return _z(sum(rest, Count()), spread) >= _WITHOUT_THE_WORST


def _z(count: Count, spread: float) -> float:
    """The signed root of the binomial deviance, which stays near normal for small counts."""
    rest, expected_rest = count.occasions - count.seen, count.occasions - count.expected
    pairs = ((count.seen, count.expected), (rest, expected_rest))
    deviance = 2 * sum(seen * math.log(seen / expected) for seen, expected in pairs if seen)
    return math.copysign(math.sqrt(max(deviance, 0) / spread), count.seen - count.expected)


def _odds_ratio(count: Count) -> float:
    rest, expected_rest = count.occasions - count.seen, count.occasions - count.expected
    return count.seen * expected_rest / (count.expected * rest) if rest else math.inf
