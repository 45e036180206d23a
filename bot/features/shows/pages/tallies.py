"""Sums up an audience for the screen: who leads, and how its guesses were spread."""

import statistics
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

BIN = 100
# Guesses this far from the median are always drawn; so are those within a few usual distances.
_LEAST_REACH, _REACH_IN_DEVIATIONS = 400, 5


class Place(NamedTuple):
    rank: int
    sharers: int


class Histogram(NamedTuple):
    """`bins` are each one's start and count. Far-off guesses are only counted."""

    bins: list[tuple[int, int]]
    below: int
    above: int


def places(marks: Sequence[int]) -> list[Place]:
    """For marks in order, best first. Equal ones share a place."""
    sharers = Counter(marks)
    first = {mark: rank for rank, mark in reversed(list(enumerate(marks, 1)))}
    return [Place(first[mark], sharers[mark]) for mark in marks]


def histogram(guesses: Sequence[int], answer: int) -> Histogram:
    """Spans the bulk of the guesses and the answer, so that a joker cannot squeeze it."""
    if not guesses:
        return Histogram([], 0, 0)
    middle = statistics.median_low(guesses)
    deviation = statistics.median_low(abs(each - middle) for each in guesses)
    reach = max(_LEAST_REACH, _REACH_IN_DEVIATIONS * deviation)
    low = min(middle - reach, answer - BIN) // BIN * BIN
    high = max(middle + reach, answer + BIN) // BIN * BIN
    starts = [each // BIN * BIN for each in guesses]
    return Histogram(
        sorted(Counter(each for each in starts if low <= each <= high).items()),
        below=sum(each < low for each in starts),
        above=sum(each > high for each in starts),
    )
