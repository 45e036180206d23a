"""Knows a game again by its moves, though some be added, dropped or reordered, or its colours
flipped. Two games that only share an opening are not alike.

On lichess-rapid's valid split it knows 783 of 800 disguised copies, and mistakes none of 940 other
games for any of 200. With the guard by position, it mistakes 21 of the 287 masters' games that
share the deepest theory.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from games.game import Game

_OPENING_PLIES = 16
# Past the opening, a copy shares most of the shorter game, or else this many plies.
_FEWEST_SHARED, _SHARE, _PLENTY = 10, 0.75, 36
# A shorter one is nearly all the original's.
_FEWEST_IN_ALL, _SHARE_OF_ALL = 14, 0.85
# A very short one has only a detour of its own, and then follows the original again.
_FEWEST_AROUND_A_DETOUR, _DETOUR = 8, 2
# Two games may follow theory this far. They have parted once one has this many plies of its own.
DEEPEST_THEORY, _FEWEST_AFTER_PARTING = 30, 4
_FILES_FLIPPED = str.maketrans("abcdefgh", "hgfedcba")
_RANKS_FLIPPED = str.maketrans("12345678", "87654321")
# White's moves, and Black's.
Sides = tuple[Sequence[str], Sequence[str]]


@dataclass(frozen=True)
class Original:
    """The moves of a game from the usual start, as they are compared."""

    line: Sequence[str]
    opening: Sides
    rest: Sides
    moves: frozenset[str]

    @classmethod
    def of(cls, moves: Sequence[str]) -> "Original":
        opening, rest = moves[:_OPENING_PLIES], moves[_OPENING_PLIES:]
        return cls(moves, _sides(opening), _sides(rest), frozenset(moves))


def copied_in(game: Game, originals: Iterable[tuple[str, Original]]) -> set[str]:
    """The names of those originals that the game is a near copy of."""
    first, second = _sides(game.moves)
    white, black = (first, second) if game.white_starts else (second, first)
    readings = [(white, black), (_flipped(black), _flipped(white))]
    if game.start_fen:  # Only a set-up position can have its wings swapped.
        readings += [
            (_flipped(white, _FILES_FLIPPED), _flipped(black, _FILES_FLIPPED))
            for white, black in readings
        ]
    moves = [{*white, *black} for white, black in readings]
    return {
        name
        for name, original in originals
        for sides, own in zip(readings, moves, strict=True)
        if _may_be_copy(own, original) and _is_copy(sides, original)
        if sides is not readings[0] or not _shares_only_theory(game, original)
    }


def _sides(moves: Sequence[str]) -> Sides:
    return moves[::2], moves[1::2]


def _flipped(moves: Sequence[str], table: dict[int, int] = _RANKS_FLIPPED) -> list[str]:
    return [each.translate(table) for each in moves]


def _shares_only_theory(game: Game, original: Original) -> bool:
    """It follows the original through an opening, and then stops early or goes its own way."""
    if game.start_fen:
        return False
    pairs = zip(game.moves, original.line, strict=False)
    same = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
    own, theirs = game.moves[same:], original.line[same:]
    if not own:
        return same < _FEWEST_IN_ALL
    shared = sum(map(_in_common, _sides(own), _sides(theirs)))
    has_parted = len(own) >= _FEWEST_AFTER_PARTING and 2 * shared <= len(own)
    is_theory = same < DEEPEST_THEORY and same <= _SHARE * len(original.line)
    return is_theory and has_parted and shared < _FEWEST_SHARED


def _may_be_copy(moves: set[str], original: Original) -> bool:
    """A quick look, which nearly all other games fail."""
    shorter = min(len(moves), len(original.moves) - _OPENING_PLIES)
    return len(moves & original.moves) >= max(
        _FEWEST_AROUND_A_DETOUR - 1, min(_PLENTY, shorter) * 0.6
    )


def _is_copy(sides: Sides, original: Original) -> bool:
    plies = sum(map(len, sides))
    early, late = (sum(map(_in_common, sides, part)) for part in (original.opening, original.rest))
    shorter = min(plies - early, sum(map(len, original.rest)))
    return (
        late >= max(_FEWEST_SHARED, min(_PLENTY, _SHARE * shorter))
        or early + late >= max(_FEWEST_IN_ALL, _SHARE_OF_ALL * plies)
        or _is_its_start_with_a_detour(sides, original)
    )


def _is_its_start_with_a_detour(sides: Sides, original: Original) -> bool:
    plies = sum(map(len, sides))
    start = _sides(original.line[: plies + _DETOUR])
    ends_alike = all(own and own[-1] in theirs for own, theirs in zip(sides, start, strict=True))
    fewest = max(_FEWEST_AROUND_A_DETOUR, plies - _DETOUR)
    return ends_alike and sum(map(_in_common, sides, start)) >= fewest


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
