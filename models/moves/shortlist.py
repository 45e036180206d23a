"""Walks a game, and at each ply shortlists the moves worth the network's time.

The first look rules out most legal moves. Those share one last slot, and split its chance
as the first look would.
"""

from typing import NamedTuple

import chess
import numpy as np
from numpy.typing import NDArray

from models.blind import MIRROR_MOVE
from models.board import first_look
from models.board.compiling import compiled, inlined, kernel
from models.board.first_look import HEADS, Choice, fill_chances, weigh, write_ply
from models.board.position import (
    MAX_MOVES,
    Position,
    in_check,
    piece_at,
    play,
    position_key,
    victim,
)
from models.board.replay import own_view
from models.board.set_up import plies_before, position_of
from models.board.sums import filled
from models.board.tactics import material
from models.board.traits import MOVE_TRAIT_VALUES, signed_bucket
from models.moves import categories, prospects
from models.moves.book import BOOK_PLIES, KEY_SHIFT, MIN_BOOK_GAMES
from models.moves.categories import (
    CHANCE_BUCKETS,
    KEPT_ROOM,
    SHORTLIST,
    SLOTS,
    Bag,
    chance_bucket,
    put,
)
from models.moves.prospects import Prospects
from models.tables import Tables

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
# The first look's log chance, its slope and its curve by strength; the book's log share.
FIRST_PRIORS = HEADS + 1
PRIORS = FIRST_PRIORS + prospects.PRIORS
_WEAK, _STRONG = -1.0, 1.5
_MOST_LEGAL = 218
_AGE_BUCKETS = np.array([0, 0, 1, 2, 3, 4, 4, 5, 5, 5, 5, 5, 6])


class Shortlists(NamedTuple):
    """What the move network is shown of a game, a row for each ply."""

    board_bags: Bag
    move_bags: Bag
    priors: Floats
    played_slot: Ints
    # Every legal move as the side that starts sees it, its slot, and the first look's logits.
    legal: Bag
    slots: NDArray[np.int8]
    logits: Floats
    totals: Ints
    played: Ints
    # What the rating encoder takes from the first look, and each position's key in the book.
    first_look: Floats
    traits: Ints
    keys: Ints
    tactics: Floats


class MoveTables(NamedTuple):
    """The tables that shortlisting needs: the first look's, and how often openings are played."""

    table: Floats
    heads: Floats
    book_keys: Ints
    book_counts: Floats
    looks_ahead: bool

    @classmethod
    def from_tables(cls, tables: Tables, *, looks_ahead: bool = True) -> "MoveTables":
        return cls(
            tables["habit_table"].astype(np.float32),
            tables["habit_heads"].astype(np.float32),
            np.cumsum(tables["book_key_steps"]),
            tables["book_counts"].astype(np.float32),
            looks_ahead,
        )


class _Memory(NamedTuple):
    """What the game so far has shown, and scratch space."""

    # By ply: the piece, its victim, whether it checked, its chance's bucket, the key after it.
    plies: Ints
    # By side, then origin and target: when it was last legal, two chance buckets, a streak.
    options: Bag
    # By square as the side that starts sees it: the ply after which its man arrived, or 0.
    arrivals: Ints
    states: Ints
    replies: Ints
    merits: Floats
    book: Floats
    order: Ints


def look_at(
    game: Ints,
    known: MoveTables,
    start: chess.Board,
    *,
    in_book: bool = False,
    evidence: bool = True,
) -> Shortlists:
    """`in_book` takes the game itself out of the book's counts, as training needs."""
    plies = len(game)
    shortlists = Shortlists(
        np.zeros((plies, categories.BOARD_BAG), np.int16),
        np.zeros((plies, SLOTS, categories.MOVE_BAG), np.int16),
        np.zeros((plies, SLOTS, PRIORS), np.float32),
        np.zeros(plies, np.int64),
        np.zeros((plies, _MOST_LEGAL), np.int16),
        np.zeros((plies, _MOST_LEGAL), np.int8),
        np.zeros((plies, _MOST_LEGAL, HEADS), np.float32),
        np.zeros(plies, np.int64),
        np.zeros(plies, np.int64),
        np.zeros((plies * evidence, first_look.COLUMNS), np.float32),
        np.zeros((plies * evidence, first_look.PLAYED_TRAITS), np.int64),
        np.zeros(plies, np.int64),
        np.zeros((plies, prospects.COLUMNS), np.float32),
    )
    memory = _Memory(
        np.zeros((plies, 5), np.int64),
        np.full((2, 4096, 4), -9, np.int16),
        np.zeros(64, np.int64),
        np.zeros(64, np.int64),
        np.zeros(MAX_MOVES, np.int64),
        np.zeros(MAX_MOVES, np.float32),
        np.zeros(MAX_MOVES, np.float32),
        np.zeros(SHORTLIST, np.int64),
    )
    scratch = first_look.new_choice(), prospects.new_prospects(), memory
    _walk(game, position_of(start), plies_before(start), known, in_book, *scratch, shortlists)
    most = shortlists.totals.max()
    return shortlists._replace(
        legal=shortlists.legal[:, :most],
        slots=shortlists.slots[:, :most],
        logits=shortlists.logits[:, :most],
    )


@kernel
def _count_in_book(known: MoveTables, key: int) -> float:
    low, high = 0, len(known.book_keys)
    while low < high:
        middle = (low + high) // 2
        if known.book_keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    is_known = low < len(known.book_keys) and known.book_keys[low] == key
    return float(known.book_counts[low]) if is_known else 0.0


@kernel
def _read_book(
    at: Position, ply: int, moves: Ints, own: int, known: MoveTables, counts: Floats
) -> float:
    """Fills each move's count of games, less one for row `own`, and returns their sum."""
    games = 0.0
    for row, move in enumerate(moves):
        found = 0.0
        if ply < BOOK_PLIES:
            found = _count_in_book(known, position_key(play(at, move)) + ply >> KEY_SHIFT)
            found -= row == own
        counts[row] = found if found >= MIN_BOOK_GAMES else 0
        games += counts[row]
    return games


@kernel
def _shortlist(
    choice: Choice, total: int, book_games: float, memory: _Memory, slots: NDArray[np.int8]
) -> None:
    """Fills `memory.order` and `slots`, and leaves the middle strength's chances filled."""
    merits = memory.merits
    for row in range(total):
        merits[row], slots[row] = 2 * memory.book[row] / (book_games + 8), SHORTLIST
    for strength in (_WEAK, _STRONG):
        fill_chances(choice, total, strength)
        for row in range(total):
            merits[row] += choice.chances[row]
    for slot in range(min(total, SHORTLIST)):
        best = 0
        for row in range(total):
            if merits[row] > merits[best]:
                best = row
        memory.order[slot], slots[best], merits[best] = best, slot, -1
    fill_chances(choice, total, 0.0)


@inlined
def _age(memory: _Memory, square: int, ply: int) -> int:
    arrived = memory.arrivals[square ^ 56 * (ply & 1)]
    age: int = _AGE_BUCKETS[min((ply - arrived) // 2 + 1, 12)]
    return age if arrived else categories.AGES - 1


@kernel
def _describe_past(
    at: Position, move: int, ply: int, chance: int, memory: _Memory, bag: Bag, size: int
) -> int:
    """Whether the player has passed this move over before, and how long its men have stood."""
    origin, target = move & 63, move >> 6 & 63
    kind = piece_at(at, origin) - 1
    option = memory.options[ply & 1, move & 4095]
    was_legal = option[0] == ply - 2
    for turn in range(2):
        earlier = int(option[1 + turn]) if was_legal else CHANCE_BUCKETS
        passed_over = (turn * (CHANCE_BUCKETS + 1) + earlier) * CHANCE_BUCKETS + chance
        size = put(bag, size, categories.PASSED_OVER + passed_over)
    size = put(bag, size, categories.STREAK + kind * 6 + (int(option[3]) if was_legal else 0))
    size = put(bag, size, categories.AGE + kind * categories.AGES + _age(memory, origin, ply))
    taken = piece_at(at, target)
    if taken:
        age = _age(memory, target, ply)
        size = put(bag, size, categories.AGE + (5 + taken) * categories.AGES + age)
    key, repeats = position_key(play(at, move)), 0
    for before in range(ply - 4, max(ply - 17, -1), -2):
        repeats += int(memory.plies[before, 4] == key)
    balance = signed_bucket(material(at, at.us) - material(at, at.them))
    return put(bag, size, categories.REPETITION + min(repeats, 2) * 11 + balance)


@kernel
def _describe_recent(game: Ints, ply: int, memory: _Memory, bag: Bag, size: int) -> int:
    for ago in range(min(ply, categories.REMEMBERED_PLIES)):
        move, facts = own_view(game[ply - 1 - ago], ply), memory.plies[ply - 1 - ago]
        landing = (ago * 6 + facts[0] - 1) * 64 + (move >> 6 & 63)
        size = put(bag, size, categories.RECENT_TARGET + landing)
        size = put(bag, size, categories.RECENT_ORIGIN + ago * 64 + (move & 63))
        size = put(bag, size, categories.RECENT_CAPTURE + (ago * 7 + facts[1]) * 2 + facts[2])
        if ago < 2:
            size = put(bag, size, categories.RECENT_CHANCE + ago * CHANCE_BUCKETS + facts[3])
    return size


@kernel
def _remember(
    at: Position, ply: int, choice: Choice, total: int, played: int, memory: _Memory
) -> None:
    for row in range(total):
        option = memory.options[ply & 1, choice.moves[row] & 4095]
        if option[0] == ply:  # Another promotion on the same squares.
            continue
        was_legal, is_tempting = option[0] == ply - 2, choice.chances[row] > 0.08
        option[3] = min((option[3] if was_legal else 0) + 1, 5) if is_tempting else 0
        option[2] = option[1] if was_legal else CHANCE_BUCKETS
        option[0], option[1] = ply, chance_bucket(choice.chances[row])
    move, facts = choice.moves[played], memory.plies[ply]
    after = play(at, move)
    facts[0], facts[1], facts[2] = piece_at(at, move & 63), victim(at, move), in_check(after)
    facts[3], facts[4] = chance_bucket(choice.chances[played]), position_key(after)
    memory.arrivals[own_view(move, ply) >> 6 & 63] = ply + 1


@kernel
def _write_priors(
    choice: Choice, total: int, slots: NDArray[np.int8], book: Floats, games: float, priors: Floats
) -> None:
    """Sums over each slot's moves; slope and curve are measured from the position's mean."""
    slope = curve = 0.0
    for row in range(total):
        slope += choice.chances[row] * choice.logits[row, 1]
        curve += choice.chances[row] * choice.logits[row, 2]
    for row in range(total):
        prior, chance = priors[slots[row]], choice.chances[row]
        prior[0] += chance
        prior[1] += chance * (choice.logits[row, 1] - slope)
        prior[2] += chance * (choice.logits[row, 2] - curve)
        prior[3] += book[row]
    for slot in range(min(total, SLOTS)):
        prior = priors[slot]
        chance = prior[0]
        prior[0], prior[1], prior[2] = np.log(chance), prior[1] / chance, prior[2] / chance
        # How far the book moves the first look's chance, which counts as a few games.
        prior[3] = np.log((prior[3] + 2 + 12 * chance) / (games * chance + 2 + 12 * chance))


@kernel
def _add_prospects(
    at: Position,
    ply: int,
    earlier: int,
    choice: Choice,
    seen: Prospects,
    best: prospects.Summary,
    order: Ints,
    shortlists: Shortlists,
) -> None:
    bag, priors = shortlists.board_bags[ply], shortlists.priors[ply]
    prospects.describe_prospects(best, bag, filled(bag))
    for slot, row in enumerate(order):
        bag = shortlists.move_bags[ply, slot]
        prospects.describe_prospect(at, earlier + ply, choice, row, seen, best, bag)
        prospects.write_priors(seen.plain[row], seen.deep[row], best, priors[slot, FIRST_PRIORS:])
    rest = min(best.second, 0)
    prospects.write_priors(min(rest, best.plain), rest, best, priors[SHORTLIST, FIRST_PRIORS:])
    prospects.write_stakes(choice, order, seen, best, shortlists.tactics[ply])
    if len(shortlists.traits):
        played = shortlists.played[ply]
        prospects.write_played(at, choice, played, seen, best, shortlists.tactics[ply])


@compiled
def _walk(
    game: Ints,
    at: Position,
    earlier: int,
    known: MoveTables,
    in_book: bool,
    choice: Choice,
    seen: Prospects,
    memory: _Memory,
    shortlists: Shortlists,
) -> None:
    best = prospects.Summary(0, 0, 0, 0)
    for ply in range(len(game)):
        total, contexts, played, danger = weigh(
            at, game, ply, earlier, known.table, known.heads, choice
        )
        if len(shortlists.traits):
            columns, traits = shortlists.first_look[ply], shortlists.traits[ply]
            write_ply(at, choice, total, played, danger, columns, traits)
        own = played if in_book else -1
        games = _read_book(at, earlier + ply, choice.moves[:total], own, known, memory.book)
        slots, priors = shortlists.slots[ply], shortlists.priors[ply]
        _shortlist(choice, total, games, memory, slots)
        if known.looks_ahead:
            best = prospects.look_ahead(at, choice, total, memory.order, slots, seen)
        _write_priors(choice, total, slots, memory.book, games, priors)
        shortlists.totals[ply], shortlists.played[ply] = total, played
        shortlists.played_slot[ply] = slots[played]
        for row in range(total):
            shortlists.legal[ply, row] = own_view(choice.moves[row], ply)
            for head in range(HEADS):
                shortlists.logits[ply, row, head] = choice.logits[row, head]

        now, bag = categories.survey(at, choice.spare), shortlists.board_bags[ply, :-KEPT_ROOM]
        for index in range(contexts):
            bag[index] = 1 + choice.context[index] - MOVE_TRAIT_VALUES
        size = put(bag, contexts, categories.CHOICES + min(total // 3, 15))
        if earlier and ply < 2 and known.looks_ahead:
            size = put(bag, size, categories.JUST_SET_UP + ply)
        size = _describe_recent(game, ply, memory, bag, size)
        categories.describe_board(at, now, danger, memory.states, bag, size)

        our_last = own_view(game[ply - 2], ply) if ply > 1 else MIRROR_MOVE
        their_last = own_view(game[ply - 1], ply) if ply else MIRROR_MOVE
        fame = min(int(np.log1p(games) / 1.5), 7) * (CHANCE_BUCKETS + 1)
        order = memory.order[: min(total, SHORTLIST)]
        for slot, row in enumerate(order):
            bag = shortlists.move_bags[ply, slot, :-KEPT_ROOM]
            move, chance = choice.moves[row], chance_bucket(choice.chances[row])
            size = choice.traits.shape[1]
            for index in range(size):
                bag[index] = 1 + choice.traits[row, index]
            size = put(bag, size, categories.FIRST_LOOK + slot * CHANCE_BUCKETS + chance)
            if games:
                found = memory.book[row]
                share = chance_bucket(found / games) if found else CHANCE_BUCKETS
                size = put(bag, size, categories.BOOK + fame + share)
            size = _describe_past(at, move, ply, chance, memory, bag, size)
            size = categories.describe_effects(
                at, move, now, memory.replies, choice.spare, bag, size
            )
            categories.describe_geometry(at, move, our_last, their_last, memory.states, bag, size)
        if total > SHORTLIST:
            crowd = min((total - SLOTS) // 5, 7) * CHANCE_BUCKETS
            mass = chance_bucket(np.exp(priors[SHORTLIST, 0]))
            shortlists.move_bags[ply, SHORTLIST, 0] = categories.THE_REST + crowd + mass
        if known.looks_ahead:
            _add_prospects(at, ply, earlier, choice, seen, best, order, shortlists)
        _remember(at, ply, choice, total, played, memory)
        at = play(at, choice.moves[played])
        shortlists.keys[ply] = position_key(at) + ply
