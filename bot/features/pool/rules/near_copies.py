"""Knows a game again by its moves, though some be added, dropped or reordered, or its colours
flipped. Two games that only share an opening are not alike.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from games.game import Game

_OPENING_PLIES = 16
# Past the opening, a copy shares most of the shorter game, or else this many plies.
_FEWEST_SHARED, _SHARE, _PLENTY = 10, 0.75, 36
# A shorter one is nearly all the original's.
_FEWEST_IN_ALL, _SHARE_OF_ALL = 14, 0.85
_RANKS_FLIPPED = str.maketrans("12345678", "87654321")
# White's moves, and Black's.
Sides = tuple[Sequence[str], Sequence[str]]


@dataclass(frozen=True)
class Original:
    """The moves of a game from the usual start, as they are compared."""

    opening: Sides
    rest: Sides
    moves: frozenset[str]

    @classmethod
    def of(cls, moves: Sequence[str]) -> "Original":
        opening, rest = moves[:_OPENING_PLIES], moves[_OPENING_PLIES:]
        return cls((opening[::2], opening[1::2]), (rest[::2], rest[1::2]), frozenset(moves))


def copied_in(game: Game, originals: Iterable[tuple[str, Original]]) -> set[str]:
    """The names of those originals that the game is a near copy of."""
    first, second = game.moves[::2], game.moves[1::2]
    white, black = (first, second) if game.white_starts else (second, first)
    readings = [(white, black), (_flipped(black), _flipped(white))]
    moves = [{*white, *black} for white, black in readings]
    return {
        name
        for name, original in originals
        for sides, own in zip(readings, moves, strict=True)
        if _may_be_copy(own, original) and _is_copy(sides, original)
    }


def _flipped(moves: Sequence[str]) -> list[str]:
    return [each.translate(_RANKS_FLIPPED) for each in moves]


def _may_be_copy(moves: set[str], original: Original) -> bool:
    """A quick look, which nearly all other games fail."""
    shorter = min(len(moves), len(original.moves) - _OPENING_PLIES)
    return len(moves & original.moves) >= max(_FEWEST_SHARED - 2, min(_PLENTY, shorter) * 0.6)


def _is_copy(sides: Sides, original: Original) -> bool:
    plies = sum(map(len, sides))
    early, late = (sum(map(_in_common, sides, part)) for part in (original.opening, original.rest))
    shorter = min(plies - early, sum(map(len, original.rest)))
    return late >= max(_FEWEST_SHARED, min(_PLENTY, _SHARE * shorter)) or (
        early + late >= max(_FEWEST_IN_ALL, _SHARE_OF_ALL * plies)
    )


def _in_common(one: Sequence[str], other: Sequence[str]) -> int:
    """The length of their longest common subsequence, by the bit-parallel method."""
    places: dict[str, int] = {}
    for index, move in enumerate(other):
        places[move] = places.get(move, 0) | 1 << index
    row = full = (1 << len(other)) - 1
    for move in one:
        matches = row & places.get(move, 0)
        row = ((row + matches) | (row - matches)) & full
    return len(other) - row.bit_count()
