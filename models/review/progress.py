"""What a run of one player's games shows, and which of it stands out from the noise."""

import math
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from models.accuracy.losses import PARTS, Part
from models.review.commentary import Label
from models.tactics.facts import Cause

_FEWEST_GAMES = 8
_FEWEST_FAULTS = 3


@dataclass(frozen=True, slots=True)
class Highlight:
    text: str
    label: Label | None
    chance: float
    opponent: str | None

    @property
    def merit(self) -> tuple[bool, bool, float]:
        return self.label == "brilliant", self.label == "great", -self.chance


@dataclass(frozen=True, slots=True)
class Showing:
    """One player in one game. `phases` are percentiles among players of that rating and speed.

    `causes` has an entry for each mistake and blunder.
    """

    played_like: int | None
    listed: int | None
    phases: Mapping[Part, float]
    causes: tuple[Cause | None, ...]
    highlight: Highlight | None
    is_rough: bool = False


@dataclass(frozen=True, slots=True)
class Progress:
    """`trend`, `strongest` and `weakest` are None unless they stand out.

    `trend` is in points from the first game to the last. `commonest` holds the leading cause of
    faults with its count, and the runner-up too if it is as good as level.
    """

    games: tuple[Showing, ...]
    played_like: int | None
    trend: int | None
    phases: dict[Part, float]
    strongest: Part | None
    weakest: Part | None
    faults: int
    commonest: tuple[tuple[Cause, int], ...]
    highlight: Highlight | None


def summarise(games: Sequence[Showing]) -> Progress:
    """Oldest first."""
    levels = {index: game.played_like for index, game in enumerate(games) if game.played_like}
    phases = {
        part: statistics.fmean(own)
        for part in PARTS[1:]
        if (own := [game.phases[part] for game in games if part in game.phases])
    }
    leads = {part: lead for part in phases if (lead := _lead(games, part))}
    strongest = max(leads, key=leads.__getitem__, default=None)
    weakest = min(leads, key=leads.__getitem__, default=None)
    causes = [cause for game in games for cause in game.causes]
    highlights = [game.highlight for game in games if game.highlight]
    return Progress(
        tuple(games),
        10 * round(statistics.fmean(levels.values()) / 10) if levels else None,
        _trend(levels),
        phases,
        strongest if strongest and leads[strongest] > 0 else None,
        weakest if weakest and leads[weakest] < 0 else None,
        len(causes),
        _commonest(Counter(each for each in causes if each)),
        max(highlights, key=lambda each: each.merit, default=None),
    )


def _stands_out(effect: float, error: float, games: int, z: float) -> bool:
    """Student's t, by the first terms of its expansion about the normal's `z`."""
    return abs(effect) > error * (z + (z**3 + z) / (4 * (games - 2)))


def _trend(levels: Mapping[int, int]) -> int | None:
    """A steady player is told of one about one time in 20."""
    if len(levels) < _FEWEST_GAMES:
        return None
    order = list(levels)
    slope, start = statistics.linear_regression(order, list(levels.values()))
    misses = sum((level - start - slope * index) ** 2 for index, level in levels.items())
    error = math.sqrt(misses / (len(order) - 2) / (len(order) * statistics.pvariance(order)))
    if not _stands_out(slope, error, len(order), 1.96):
        return None
    return 10 * round(slope * (order[-1] - order[0]) / 10) or None


def _lead(games: Sequence[Showing], part: Part) -> float | None:
    """Over the same games' other phases. The bar is higher, since three phases are tried."""
    leads = [
        game.phases[part] - statistics.fmean(others)
        for game in games
        if part in game.phases
        and (others := [figure for each, figure in game.phases.items() if each != part])
    ]
    if len(leads) < _FEWEST_GAMES:
        return None
    lead, error = statistics.fmean(leads), statistics.stdev(leads) / math.sqrt(len(leads))
    return lead if _stands_out(lead, error, len(leads), 2.39) else None


def _commonest(counts: Counter[Cause]) -> tuple[tuple[Cause, int], ...]:
    top = [each for each in counts.most_common(2) if each[1] >= _FEWEST_FAULTS]
    is_clear = len(top) == 2 and top[0][1] - top[1][1] > math.sqrt(top[0][1] + top[1][1])
    return tuple(top[:1] if is_clear else top)
