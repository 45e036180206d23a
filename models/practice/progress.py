"""What a run of one player's games shows: what to work on, a strength, and a trend."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from models.practice.findings import MOST_FINDINGS, Comparison, compare
from models.practice.habits import ALLOWED, MISSED, PHASES, Count, Habit, Lapse
from models.practice.showing import Showing
from models.practice.yardstick import Yardstick

_FEWEST_GAMES = 8
_TACTICS: tuple[Habit, ...] = (*ALLOWED.values(), *MISSED.values())
# A strength means more where that level often goes wrong.
_WORTH_AVOIDING = 1
_REAL_SHARE = 0.15


@dataclass(frozen=True, slots=True)
class Example:
    """`game` is an index into the games, oldest first."""

    game: int
    lapse: Lapse


@dataclass(frozen=True, slots=True)
class Finding:
    """Unless it `stands_out` against the player's level, it is only a count.

    `examples` come clearest first. `opening` is one that most of the cases share, and
    `theory_moves` how many moves they typically stayed in the book.
    """

    habit: Habit
    count: Count
    stands_out: bool
    examples: tuple[Example, ...] = ()
    opening: str | None = None
    theory_moves: int | None = None


@dataclass(frozen=True, slots=True)
class Advice:
    """Where no weakness stands out, `work_on` holds what cost the most."""

    work_on: tuple[Finding, ...]
    strength: Finding | None


def advise(games: Sequence[Showing], yardstick: Yardstick) -> Advice:
    compared = compare([each.counts for each in games], yardstick)
    weak = [each for each in compared if each.stands_out and each.z > 0][:MOST_FINDINGS]
    weak = weak or _costliest(games, compared)
    strong = [each for each in compared if _may_be_a_strength(each) and each not in weak]
    best = max(strong, key=_how_strong, default=None)
    work_on: list[Finding] = []
    for each in weak:
        work_on.append(_with_examples(each, games, [e for f in work_on for e in f.examples[:1]]))
    return Advice(
        tuple(work_on), Finding(best.habit, best.count, best.stands_out) if best else None
    )


def trend(levels: Sequence[int | None]) -> int | None:
    """In points from the first game to the last. A steady player gets one about one time in 20."""
    known = {index: level for index, level in enumerate(levels) if level}
    if len(known) < _FEWEST_GAMES:
        return None
    order, freedom = list(known), len(known) - 2
    slope, start = statistics.linear_regression(order, list(known.values()))
    misses = sum((level - start - slope * index) ** 2 for index, level in known.items())
    error = math.sqrt(misses / freedom / (len(order) * statistics.pvariance(order)))
    # Student's t, by the first terms of its expansion about the normal's 1.96.
    if abs(slope) <= error * (1.96 + (1.96**3 + 1.96) / (4 * freedom)):
        return None
    return 10 * round(slope * (order[-1] - order[0]) / 10) or None


def _may_be_a_strength(found: Comparison) -> bool:
    """Even a player who is behind their level in everything is least so in something."""
    return found.z < 0 or (not found.stands_out and 2 * found.count.seen < found.count.occasions)


def _how_strong(found: Comparison) -> tuple[bool, bool, float]:
    return found.stands_out, found.count.expected >= _WORTH_AVOIDING, -found.z


def _costliest(games: Sequence[Showing], compared: Sequence[Comparison]) -> list[Comparison]:
    """A kind of tactic, if one came up twice and made a real share of the loss. Else the phase."""
    cost: Counter[Habit] = Counter()
    for lapse in (lapse for game in games for lapse in game.lapses):
        cost.update(dict.fromkeys(lapse.habits, round(lapse.cost)))
    seen = [each for each in compared if cost[each.habit] and not each.stands_out]
    least = _REAL_SHARE * sum(cost[each] for each in PHASES)
    tactics = [
        each
        for each in seen
        if each.habit in _TACTICS and each.count.seen > 1 and cost[each.habit] >= least
    ]
    pool = tactics or [each for each in seen if each.habit in PHASES]
    return sorted(pool, key=lambda each: -cost[each.habit])[:1]


def _with_examples(found: Comparison, games: Sequence[Showing], used: Sequence[Example]) -> Finding:
    examples = [
        Example(index, lapse)
        for index, game in enumerate(games)
        for lapse in game.lapses
        if found.habit in lapse.habits
    ]
    examples.sort(key=lambda each: (each in used, -_clarity(each.lapse, found.habit)))
    cases = [game for game in games if game.counts.get(found.habit, Count()).seen]
    families = Counter(game.opening.partition(":")[0] for game in cases if game.opening)
    shared = [name for name, count in families.most_common(1) if count > max(2, len(cases) / 2)]
    opening = shared[0] if shared and found.habit in ("opening", "after theory") else None
    in_book = [game.theory_moves for game in cases if found.habit == "after theory"]
    theory = statistics.median_high(in_book) if in_book else None
    return Finding(found.habit, found.count, found.stands_out, tuple(examples), opening, theory)


def _clarity(lapse: Lapse, habit: Habit) -> float:
    """Costly, with a cause that a short line shows, and the cause that the finding is about."""
    fault = lapse.fault
    if not (fault and fault.cause):
        return lapse.cost / 100
    is_about_it = habit not in MISSED.values() or fault.is_missed
    return lapse.cost / (2 + len(fault.shown.line)) * (1 if is_about_it else 0.1)
