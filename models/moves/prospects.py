"""What a short look ahead says of the shortlisted moves, as the move network is shown it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.board.compiling import inlined, kernel
from models.board.first_look import Choice
from models.board.look_ahead import MATED, Stack, exact_outcome, is_stalemate, new_stack, outcome
from models.board.position import MAX_MOVES, Position, in_check, play
from models.board.sums import filled
from models.board.tactics import exchange, gain, material
from models.board.traits import bucket, is_forcing, signed_bucket
from models.moves import categories
from models.moves.categories import (
    CHANCE_BUCKETS,
    OUTCOMES,
    SHORTFALLS,
    SHORTLIST,
    Bag,
    chance_bucket,
    put,
)

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
PRIORS, COLUMNS = 5, 10
_CREDITS, _MATING = 2, MATED - 20
# A less likely move is searched only to see whether it beats the others.
_LIKELY, _MOST_FOUND, _MOST_DEFENCES = 0.015, 3, 14
_EARLY_PLIES, _GIFT = 10, 6


class Prospects(NamedTuple):
    """By legal move: what it nets once exchanges end, and after checks, forks and threats too."""

    plain: Ints
    deep: Ints
    is_searched: NDArray[np.bool_]
    stack: Stack


class Summary(NamedTuple):
    """Of the shortlist: the best outcomes, how many moves reach the deep one, and the next best."""

    plain: int
    deep: int
    best_moves: int
    second: int


def new_prospects() -> Prospects:
    plain, deep = np.zeros((2, MAX_MOVES), np.int64)
    return Prospects(plain, deep, np.zeros(MAX_MOVES, np.bool_), new_stack())


@kernel
def _search(at: Position, choice: Choice, row: int, is_deep: bool, seen: Prospects) -> int:
    move, value = choice.moves[row], min(choice.nets[row], 9)
    for depth in range(1 + is_deep):
        value = exact_outcome(at, move, depth * _CREDITS, value, seen.stack)
        seen.plain[row] = seen.plain[row] if depth else value
    seen.deep[row], seen.is_searched[row] = value, is_deep
    return value


@kernel
def look_ahead(
    at: Position, choice: Choice, total: int, order: Ints, slots: NDArray[np.int8], seen: Prospects
) -> Summary:
    """A move that the first look passed over takes a last slot if it is clearly the best."""
    listed, best = min(total, SHORTLIST), -MATED
    seen.is_searched[:total] = False
    for slot in range(listed):
        is_likely = slot < 2 or choice.chances[order[slot]] >= _LIKELY
        value = _search(at, choice, order[slot], is_likely, seen)
        best = max(best, value) if is_likely else best
    found = defences = 0
    for row in range(total):
        if seen.is_searched[row] or best > _MATING or found == _MOST_FOUND:
            continue
        if not is_forcing(choice.traits[row]):
            if best > -2 or choice.nets[row] < best + 2 or defences == _MOST_DEFENCES:
                continue
            defences += 1
        wanted = best + 2 if best > -_MATING else -_MATING
        if outcome(at, choice.moves[row], _CREDITS, wanted - 1, wanted, seen.stack) < wanted:
            continue
        best = max(best, _search(at, choice, row, True, seen))
        if slots[row] == SHORTLIST:
            slot = SHORTLIST - 1
            while slot > SHORTLIST - _MOST_FOUND and seen.is_searched[order[slot]]:
                slot -= 1
            slots[order[slot]], slots[row], order[slot] = SHORTLIST, slot, row
            found += 1
    plain, second, best_moves = -MATED, -MATED, 0
    for row in order[:listed]:
        seen.deep[row] = min(seen.deep[row], best)
        plain, best_moves = max(plain, seen.plain[row]), best_moves + (seen.deep[row] == best)
        second = max(second, seen.deep[row]) if seen.deep[row] < best else second
    return Summary(plain, best, best_moves, second if best_moves == 1 and listed > 1 else best)


@inlined
def _kind(value: int) -> int:
    """Pawns won or lost, or a mate in one or more for either side, as one of `OUTCOMES`."""
    if abs(value) < _MATING:
        return signed_bucket(value)
    return 11 + 2 * (value < 0) + (abs(value) < MATED - 2)


@inlined
def _shortfall(best: int, value: int) -> int:
    if value < -_MATING < best:
        return 7
    return 6 if value < _MATING < best else bucket(best - value)


@inlined
def _loss(best: int, value: int) -> float:
    loss: float = np.log1p(min(max(best - value, 0), 9))
    return loss


@kernel
def describe_prospect(
    at: Position, ply: int, choice: Choice, row: int, seen: Prospects, best: Summary, bag: Bag
) -> int:
    move, deep, size = choice.moves[row], seen.deep[row], filled(bag)
    after, shortfall = play(at, move), _shortfall(best.deep, deep)
    ending = _kind(deep) if seen.is_searched[row] else OUTCOMES
    size = put(bag, size, categories.OUTCOME + _kind(seen.plain[row]) * (OUTCOMES + 1) + ending)
    size = put(bag, size, categories.SHORTFALL + _kind(best.deep) * SHORTFALLS + shortfall)
    tempting = shortfall * CHANCE_BUCKETS + chance_bucket(choice.chances[row])
    size = put(bag, size, categories.TEMPTATION + tempting)
    manner = (gain(at, move) > 0) + 2 * in_check(after) + 4 * (exchange(at, move) < 0)
    alone = min(bucket(best.deep - best.second), 3)
    size = put(bag, size, categories.MANNER + (shortfall * 4 + alone) * 8 + manner)
    if is_stalemate(after, choice.spare):
        size = put(bag, size, categories.STALEMATE)
    ahead = material(at, at.us) - material(at, at.them) + min(deep, gain(at, move))
    if ply < _EARLY_PLIES and min(deep, ahead) >= _GIFT:
        size = put(bag, size, categories.EARLY_GIFT)
    return size


@kernel
def describe_prospects(best: Summary, bag: Bag, size: int) -> int:
    size = put(bag, size, categories.BEST_OUTCOME + _kind(best.plain) * OUTCOMES + _kind(best.deep))
    choices = min(best.best_moves - 1, 5) * SHORTFALLS + _shortfall(best.deep, best.second)
    return put(bag, size, categories.GOOD_MOVES + choices)


@kernel
def write_priors(plain: int, deep: int, best: Summary, out: Floats) -> None:
    """Numbers that the player's level weighs directly, so that stronger players heed them more."""
    out[0], out[1] = -_loss(best.plain, plain), -_loss(best.deep, deep)
    out[2], out[3] = deep > _MATING, -1.0 * (deep < -_MATING)
    out[4] = _loss(deep, best.second)


@kernel
def write_stakes(choice: Choice, order: Ints, seen: Prospects, best: Summary, out: Floats) -> None:
    """The first columns: how much there was to go wrong, whatever was played."""
    expected = hidden = 0.0
    for row in order:
        expected += choice.chances[row] * _loss(best.deep, seen.deep[row])
        hidden += choice.chances[row] * _loss(seen.plain[row], seen.deep[row])
    out[0], out[1] = 2 * expected, 2 * hidden
    out[2], out[3] = np.tanh(best.deep / 4), _loss(best.deep, best.second)


@kernel
def write_played(
    at: Position, choice: Choice, row: int, seen: Prospects, best: Summary, out: Floats
) -> None:
    """The other columns. It may search the move played, so it comes after all else."""
    deep = seen.deep[row] if seen.is_searched[row] else _search(at, choice, row, True, seen)
    plain, shortfall = seen.plain[row], _shortfall(best.deep, deep)
    out[4], out[5] = _loss(best.plain, plain), _loss(best.deep, deep)
    out[6], out[7] = _loss(deep, plain), _loss(deep, best.second)
    out[8], out[9] = shortfall == 6, shortfall == 7
