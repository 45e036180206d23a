"""Describes a position, and a move in it, as bags of categories for the move network to embed.

Category 0 ends a bag. Any change here needs a newly trained network: raise `VERSION`.
New categories are numbered last, since files of version 1, which do not look ahead, still load.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.board.bits import KING_ATTACKS, count, flip, lowest
from models.board.compiling import inlined, kernel
from models.board.forcing import CHECK_KINDS, after_check, best_check
from models.board.position import (
    PAWN,
    Position,
    attackers,
    attacks,
    in_check,
    passed,
    piece_at,
    play,
)
from models.board.tactics import best_grab, cheapest_piece, coverage, exchange
from models.board.traits import MOVE_TRAIT_VALUES, TRAIT_VALUES, bucket

VERSION = 2
Ints = NDArray[np.int64]
Bag = NDArray[np.int16]
SHORTLIST = 12
SLOTS = SHORTLIST + 1
# Each bag keeps some room for what the look ahead adds.
MOVE_BAG, BOARD_BAG, KEPT_ROOM = 86, 150, 6
OUTCOMES, SHORTFALLS = 15, 8
CHANCE_BUCKETS, RANKS, AGES, REMEMBERED_PLIES = 10, 16, 8, 4
_OFFSETS = 15 * 15
_GUARD_CLASSES = np.array([0, 1, 2, 2, 3, 3, 3])


class _Numbering:
    def __init__(self, taken: int) -> None:
        self.size = 1 + taken

    def take(self, *sizes: int) -> int:
        """The first number of a new block, which has one for each mix of these features."""
        first, self.size = self.size, self.size + int(np.prod(sizes))
        return first


def _number_routes() -> Ints:
    """Numbers each piece, origin and target that a move can have."""
    files, ranks = np.arange(64) % 8, np.arange(64) // 8
    across, up = abs(files - files[:, None]), ranks - ranks[:, None]
    diagonal, straight = across == abs(up), (across == 0) != (up == 0)
    pawn = ((up == 1) & (across <= 1)) | ((up == 2) & (across == 0))
    king = ((across <= 1) & (abs(up) <= 1)) | ((across == 2) & (up == 0) & (ranks == 0))
    kinds = [pawn, across * abs(up) == 2, diagonal, straight, diagonal | straight, king]
    return np.cumsum(np.array(kinds)).reshape(6, 64, 64)


def _squares_within(reach: int) -> Ints:
    near = [
        sum(1 << b for b in range(64) if max(abs(a % 8 - b % 8), abs(a // 8 - b // 8)) <= reach)
        for a in range(64)
    ]
    return np.array(near, np.uint64).view(np.int64)


_ROUTES, _TWO_AROUND = _number_routes(), _squares_within(2)

_moves = _Numbering(MOVE_TRAIT_VALUES)
_ROUTE = _moves.take(int(_ROUTES.max()) + 1)
_NEAR_TARGET = _moves.take(6, 25, 12)
_NEAR_ORIGIN = _moves.take(6, 25, 12)
_TO_THEIR_KING = _moves.take(6, _OFFSETS)
_TO_THEIR_LAST = _moves.take(6, _OFFSETS)
_FROM_OUR_LAST = _moves.take(2, _OFFSETS)
_TO_VACATED = _moves.take(_OFFSETS)
_TOUCHED = _moves.take(3, 6, 12, 16)
_OWN_STATE = _moves.take(2, 6, 16)
_SAFETY_CHANGE = _moves.take(12, 4, 4)
_THEIR_CHECKS = _moves.take(CHECK_KINDS, CHECK_KINDS)
_OUR_CHECKS = _moves.take(CHECK_KINDS, CHECK_KINDS)
_OUR_THREAT = _moves.take(6, 6, 3)
_CHECK_OUTCOME = _moves.take(5, 7, 3)
_FLIGHTS = _moves.take(2, 6, 6)
_SPACE = _moves.take(2, 15)
FIRST_LOOK = _moves.take(RANKS, CHANCE_BUCKETS)
PASSED_OVER = _moves.take(2, CHANCE_BUCKETS + 1, CHANCE_BUCKETS)
STREAK = _moves.take(6, 6)
AGE = _moves.take(2, 6, AGES)
REPETITION = _moves.take(3, 11)
BOOK = _moves.take(8, CHANCE_BUCKETS + 1)
THE_REST = _moves.take(8, CHANCE_BUCKETS)
OUTCOME = _moves.take(OUTCOMES, OUTCOMES + 1)
SHORTFALL = _moves.take(OUTCOMES, SHORTFALLS)
TEMPTATION = _moves.take(SHORTFALLS, CHANCE_BUCKETS)
MANNER = _moves.take(SHORTFALLS, 4, 8)
STALEMATE = _moves.take(1)
EARLY_GIFT = _moves.take(1)
MOVE_CATEGORIES = _moves.size

_boards = _Numbering(TRAIT_VALUES - MOVE_TRAIT_VALUES)
_ATTACKED = _boards.take(12, 64)
_STATE = _boards.take(12, 16)
_FACING_KING = _boards.take(2, 6, _OFFSETS)
_CHECKS = _boards.take(CHECK_KINDS, CHECK_KINDS)
_GRABS = _boards.take(6, 6)
RECENT_TARGET = _boards.take(REMEMBERED_PLIES, 6, 64)
RECENT_ORIGIN = _boards.take(REMEMBERED_PLIES, 64)
RECENT_CAPTURE = _boards.take(REMEMBERED_PLIES, 7, 2)
RECENT_CHANCE = _boards.take(2, CHANCE_BUCKETS)
CHOICES = _boards.take(16)
BEST_OUTCOME = _boards.take(OUTCOMES, OUTCOMES)
GOOD_MOVES = _boards.take(6, SHORTFALLS)
JUST_SET_UP = _boards.take(2)
BOARD_CATEGORIES = _boards.size


class Survey(NamedTuple):
    """What holds before any move, for each move to be compared with."""

    our_cover: int
    their_cover: int
    our_check: int
    their_check: int
    our_grab: int


@inlined
def put(bag: Bag, size: int, category: int) -> int:
    """Adds to a bag and returns its new size. A freak position loses its last categories."""
    if size == len(bag):
        return size
    bag[size] = category
    return size + 1


@inlined
def _man(at: Position, square: int) -> int:
    return piece_at(at, square) - 1 + 6 * (at.them >> square & 1)


@inlined
def _offset(origin: int, target: int, reach: int) -> int:
    ranks, files = (target >> 3) - (origin >> 3), (target & 7) - (origin & 7)
    return (ranks + reach) * (2 * reach + 1) + files + reach


@kernel
def _state(at: Position, square: int) -> int:
    """The cheapest man of each side that bears on a square, as one of 16 values."""
    touching = attackers(at, square, at.us | at.them)
    theirs: int = _GUARD_CLASSES[cheapest_piece(at, touching & at.them)]
    ours: int = _GUARD_CLASSES[cheapest_piece(at, touching & at.us)]
    return theirs * 4 + ours


@kernel
def survey(at: Position, spare: Ints) -> Survey:
    their_check = 0 if in_check(at) else best_check(passed(at), spare)
    their_cover = flip(coverage(passed(at)))
    return Survey(coverage(at), their_cover, best_check(at, spare), their_check, best_grab(at))


@kernel
def describe_board(
    at: Position, now: Survey, danger: int, states: Ints, bag: Bag, size: int
) -> int:
    """Also fills `states` for each man's square."""
    size = put(bag, size, _CHECKS + now.our_check * CHECK_KINDS + now.their_check)
    size = put(bag, size, _GRABS + bucket(now.our_grab) * 6 + bucket(danger))
    attacked = at.us & now.their_cover | at.them & now.our_cover
    men = at.us | at.them
    while men:
        square = lowest(men)
        men &= men - 1
        man, is_theirs = _man(at, square), at.them >> square & 1
        states[square] = _state(at, square)
        size = put(bag, size, _STATE + man * 16 + states[square])
        king = lowest(at.kings & (at.us if is_theirs else at.them))
        size = put(bag, size, _FACING_KING + man * _OFFSETS + _offset(king, square, 7))
        if attacked >> square & 1:
            size = put(bag, size, _ATTACKED + man * 64 + square)
    return size


@kernel
def describe_geometry(
    at: Position, move: int, our_last: int, their_last: int, states: Ints, bag: Bag, size: int
) -> int:
    """Where the move goes, among which men, and which of them it touches or lets go."""
    origin, target = move & 63, move >> 6 & 63
    kind = piece_at(at, origin) - 1
    others = (at.us | at.them) & ~(1 << origin)
    their_king = lowest(at.kings & at.them)
    size = put(bag, size, _ROUTE + _ROUTES[kind, origin, target])
    size = put(bag, size, _TO_THEIR_KING + kind * _OFFSETS + _offset(their_king, target, 7))
    size = put(
        bag, size, _TO_THEIR_LAST + kind * _OFFSETS + _offset(their_last >> 6 & 63, target, 7)
    )
    size = put(bag, size, _TO_VACATED + _offset(their_last & 63, target, 7))
    size = put(bag, size, _FROM_OUR_LAST + _offset(our_last >> 6 & 63, origin, 7))
    size = put(bag, size, _FROM_OUR_LAST + _OFFSETS + _offset(our_last & 63, target, 7))
    size = put(bag, size, _OWN_STATE + kind * 16 + states[origin])
    size = put(bag, size, _OWN_STATE + (6 + kind) * 16 + _state(at, target))
    reach, old_reach = attacks(kind + PAWN, target, others), attacks(kind + PAWN, origin, others)
    men = (reach | old_reach) & others
    while men:
        square = lowest(men)
        men &= men - 1
        change = (reach >> square & 1) * 2 + (old_reach >> square & 1) - 1
        touched = ((change * 6 + kind) * 12 + _man(at, square)) * 16 + states[square]
        size = put(bag, size, _TOUCHED + touched)
    for first, centre, around in (
        (_NEAR_TARGET, target, _TWO_AROUND[target]),
        (_NEAR_ORIGIN, origin, KING_ATTACKS[origin]),
    ):
        men = others & around
        while men:
            square = lowest(men)
            men &= men - 1
            place = kind * 25 + _offset(centre, square, 2)
            size = put(bag, size, first + place * 12 + _man(at, square))
    return size


@inlined
def _flights(at: Position, side: int, cover: int) -> int:
    return min(count(KING_ATTACKS[lowest(at.kings & side)] & ~side & ~cover), 5)


@kernel
def describe_effects(
    at: Position, move: int, now: Survey, replies: Ints, spare: Ints, bag: Bag, size: int
) -> int:
    """What the move threatens, allows and leaves loose."""
    after = play(at, move)
    again = passed(after)
    risk = 1 + np.sign(exchange(at, move))
    size = put(bag, size, _THEIR_CHECKS + now.their_check * CHECK_KINDS + best_check(after, spare))
    if in_check(after):
        total, least = after_check(after, replies, spare)
        size = put(bag, size, _CHECK_OUTCOME + (min(total, 4) * 7 + least) * 3 + risk)
    else:
        size = put(bag, size, _OUR_CHECKS + now.our_check * CHECK_KINDS + best_check(again, spare))
        threat = bucket(now.our_grab) * 6 + bucket(best_grab(again))
        size = put(bag, size, _OUR_THREAT + threat * 3 + risk)
    ours, theirs = coverage(again), flip(coverage(after))
    flights = _flights(at, at.them, now.our_cover) * 6 + _flights(again, again.them, ours)
    size = put(bag, size, _FLIGHTS + flights)
    flights = _flights(at, at.us, now.their_cover) * 6 + _flights(again, again.us, theirs)
    size = put(bag, size, _FLIGHTS + 36 + flights)
    size = put(bag, size, _SPACE + 7 + max(-7, min(count(ours) - count(now.our_cover), 7)))
    size = put(bag, size, _SPACE + 22 + max(-7, min(count(theirs) - count(now.their_cover), 7)))
    stayed = at.us & again.us | again.them
    men = stayed & (ours ^ now.our_cover | theirs ^ now.their_cover)
    while men:
        square = lowest(men)
        men &= men - 1
        before = (now.our_cover >> square & 1) * 2 + (now.their_cover >> square & 1)
        since = (ours >> square & 1) * 2 + (theirs >> square & 1)
        size = put(bag, size, _SAFETY_CHANGE + (_man(at, square) * 4 + before) * 4 + since)
    return size


@inlined
def chance_bucket(chance: float) -> int:
    """Finer among the likely moves."""
    return min(int(-1.6 * np.log(max(chance, 1e-9))), CHANCE_BUCKETS - 1)
