"""Badges. They are read from a member's record, so a void round takes one back by itself."""

from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from bot.features.seasons.rules.boards import Record

BULLSEYE_WITHIN = 10


class Feat(Enum):
    CHAMPION = auto()
    BULLSEYES = auto()
    MODEL_BEATEN = auto()
    STREAK = auto()
    ROUNDS = auto()


class Badge(NamedTuple):
    feat: Feat
    level: int


# The other feats count each time.
_LEVELS = {
    Feat.MODEL_BEATEN: (3, 5, 10),
    Feat.STREAK: (7, 30, 100, 365),
    Feat.ROUNDS: (25, 100, 500, 1000),
}


def badges(record: Record) -> list[Badge]:
    reached = {
        feat: max((each for each in _LEVELS.get(feat, [count]) if each <= count), default=0)
        for feat, count in _counts(record).items()
    }
    return [Badge(feat, level) for feat, level in reached.items() if level]


def next_badge(record: Record) -> Badge | None:
    """The one that the member has come closest to."""
    counts = _counts(record)
    ahead = [Badge(feat, each) for feat in _LEVELS for each in _LEVELS[feat] if each > counts[feat]]
    return max(ahead, key=lambda each: counts[each.feat] / each.level, default=None)


def _counts(record: Record) -> dict[Feat, int]:
    runs = groupby(abs(own) < abs(model) for own, model in record.errors)
    return {
        Feat.CHAMPION: record.titles,
        Feat.BULLSEYES: sum(abs(own) <= BULLSEYE_WITHIN for own, _ in record.errors),
        Feat.MODEL_BEATEN: max((len(list(run)) for won, run in runs if won), default=0),
        Feat.STREAK: record.best_streak,
        Feat.ROUNDS: len(record.rounds),
    }
