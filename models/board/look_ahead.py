"""A short search of forcing moves: what a move wins or loses, in pawns, or whether it mates.

Sound captures are free. A check, a fork or a sacrifice costs its side one credit, so the credits
say how far ahead a player looks. The search keeps its own stack, as numba cannot keep recursive
code on disk.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.board.bits import KING_ATTACKS, THEIR_PAWN_ATTACKS, count, flip, lowest
from models.board.compiling import inlined, kernel
from models.board.position import (
    BISHOP,
    KING,
    MAX_MOVES,
    PAWN,
    QUEEN,
    ROOK,
    Position,
    attackers,
    attacks,
    can_take_king,
    in_check,
    legal_moves,
    passed,
    piece_at,
    play,
    targets_of,
)
from models.board.tactics import LAST_RANK, VALUES, coverage, exchange, gain

Ints = NDArray[np.int64]
# Less the plies that it takes, so that a mate in one is worth `MATED - 1`.
MATED, DEEPEST = 99, 14
_MOST_NODES = 150
# A listed move is `urgency << _URGENCY | flags | move`.
_MOVE, _COSTS, _PRESSES, _URGENCY = 0x7FFF, 1 << 15, 1 << 16, 17
_PASS, _QUIET_DEFENCES = 0, 1
# A frame's columns. Values are from the side to move, and the standing is what it has won so far.
_STANDING, _ALPHA, _BETA, _CREDITS, _LISTED, _TRYING, _THREATENED = range(7)


class Stack(NamedTuple):
    """Scratch space, a row for each ply of the line being searched."""

    positions: Ints
    frames: Ints
    moves: Ints


def new_stack() -> Stack:
    return Stack(*(np.zeros((DEEPEST + 2, size), np.int64) for size in (9, 7, MAX_MOVES + 2)))


@inlined
def _position(stack: Stack, ply: int) -> Position:
    rows = stack.positions
    return Position(
        rows[ply, 0], rows[ply, 1], rows[ply, 2], rows[ply, 3], rows[ply, 4],
        rows[ply, 5], rows[ply, 6], rows[ply, 7], rows[ply, 8],
    )  # fmt: skip


@inlined
def _dearer_than(at: Position, piece: int) -> int:
    if piece == PAWN:
        return at.them & ~at.pawns
    if piece <= BISHOP:
        return at.them & at.straight
    return at.them & at.straight & at.diagonal if piece == ROOK else 0


@inlined
def _reaching(piece: int, square: int, occupied: int) -> int:
    """The squares from which one of our pieces would attack this one."""
    return THEIR_PAWN_ATTACKS[square] if piece == PAWN else attacks(piece, square, occupied)


@inlined
def _forking(piece: int, prey: int, occupied: int) -> int:
    once = twice = 0
    while prey and (once or prey & (prey - 1)):
        squares = _reaching(piece, lowest(prey), occupied)
        prey &= prey - 1
        once, twice = once | squares, twice | once & squares
    return twice


@inlined
def _list_forcing(at: Position, wanted: int, credits: int, moves: Ints) -> int:
    """Those that could win more than `wanted`. Some may be illegal."""
    total, occupied = 0, at.us | at.them
    king = lowest(at.kings & at.them)
    victims = at.them & ~at.kings & (-1 if wanted < 1 else ~at.pawns if wanted < 3 else at.straight)
    diagonals = straights = guarded = 0
    is_cornered = False
    if credits:
        diagonals, straights = attacks(BISHOP, king, occupied), attacks(ROOK, king, occupied)
        guarded = flip(coverage(passed(at)))
        is_cornered = count(KING_ATTACKS[king] & ~at.them & ~coverage(at)) < 2
    pieces = at.us
    while pieces:
        origin = lowest(pieces)
        pieces &= pieces - 1
        piece, vacated = piece_at(at, origin), occupied & ~(1 << origin)
        reach = targets_of(at, piece, origin) if piece != KING else KING_ATTACKS[origin] & at.them
        checking = forking = unmasking = 0
        if credits and reach:
            if (diagonals | straights) >> origin & 1 and attackers(at, king, vacated) & at.us:
                unmasking = -1
            if BISHOP <= piece <= QUEEN:
                checking = diagonals * (piece != ROOK) | straights * (piece != BISHOP)
            elif piece != KING:
                checking = _reaching(piece, king, 0)
            if piece != KING and wanted < 4:
                prey = (at.them & ~at.pawns & ~guarded | _dearer_than(at, piece)) & ~at.kings
                forking = _forking(piece, prey, vacated)
        promoting = at.en_passant | LAST_RANK if piece == PAWN else 0
        targets = reach & (victims | promoting | checking | forking | unmasking)
        while targets:
            target = lowest(targets)
            targets &= targets - 1
            move = origin | target << 6 | (QUEEN << 12 if piece == PAWN and target >= 56 else 0)
            won, net = gain(at, move), exchange(at, move)
            checks, flags = (checking | unmasking) >> target & 1, 0
            if net < 0:
                may_mate = checks and is_cornered and credits > 1
                if not (may_mate or unmasking or (won + checks > 1 and wanted < 2)):
                    continue
                flags = _COSTS
            elif forking >> target & 1:
                flags = _PRESSES | _COSTS
            elif not won:
                flags = _COSTS
            if not (checks or won > wanted or flags & _PRESSES) or (flags and not credits):
                continue
            urgency = 200 + 8 * max(net, -9) + 3 * won + 2 * checks - piece
            moves[total] = urgency << _URGENCY | flags | move
            total += 1
    return total


@inlined
def _list_defences(at: Position, checkers: int, moves: Ints) -> int:
    """Ways out of check, or else quiet moves, the likeliest first. Some may be illegal."""
    total, occupied, king = 0, at.us | at.them, lowest(at.kings & at.us)
    attacked, useful = flip(coverage(passed(at))), ~occupied
    if checkers:
        checker = lowest(checkers)
        line = ROOK if (checker ^ king) & 7 == 0 or (checker ^ king) & 56 == 0 else BISHOP
        useful = checkers | at.en_passant
        if attacks(line, king, occupied) & checkers:
            useful |= attacks(line, king, occupied) & attacks(line, checker, occupied)
    pieces = at.us
    while pieces:
        origin = lowest(pieces)
        pieces &= pieces - 1
        piece = piece_at(at, origin)
        if piece == KING:
            targets = KING_ATTACKS[origin] & ~attacked & ~(at.us if checkers else occupied)
        else:
            targets = targets_of(at, piece, origin) & useful
        while targets:
            target = lowest(targets)
            targets &= targets - 1
            move = origin | target << 6 | (QUEEN << 12 if piece == PAWN and target >= 56 else 0)
            saved = (attacked >> origin & 1) * (not checkers) - (attacked >> target & 1)
            urgency = 200 + 12 * gain(at, move) + saved * min(VALUES[piece], 9) + (piece == KING)
            moves[total] = urgency << _URGENCY | move
            total += 1
    return total


@kernel
def _open(at: Position, ply: int, is_pressed: bool, nodes: int, frame: Ints, moves: Ints) -> None:
    """Lists a frame's moves. A side that is pressed may not rest on what it has."""
    standing, total = frame[_STANDING], 0
    is_last = ply >= DEEPEST or nodes > 2 * _MOST_NODES
    checkers = attackers(at, lowest(at.kings & at.us), at.us | at.them) & at.them
    frame[_THREATENED] = 0
    if checkers and not is_last:
        total = _list_defences(at, checkers, moves)
        frame[_THREATENED] = is_pressed and ply > 1
        frame[_ALPHA] = max(frame[_ALPHA], ply - MATED)
    else:
        is_pressed = is_pressed and nodes < _MOST_NODES and not is_last
        if not is_pressed:
            frame[_ALPHA] = max(frame[_ALPHA], standing)
        if frame[_ALPHA] < frame[_BETA] and not is_last:
            credits = frame[_CREDITS] & 15 if nodes < _MOST_NODES else 0
            total = _list_forcing(at, frame[_ALPHA] - standing, credits, moves)
            if is_pressed:
                moves[total], moves[total + 1] = 999 << _URGENCY | _PASS, _QUIET_DEFENCES
                total += 2
    frame[_LISTED] = total


@kernel
def _list_quiet(at: Position, moves: Ints) -> int:
    return _list_defences(at, 0, moves)


@inlined
def _most_urgent(moves: Ints, total: int) -> int:
    """Takes it off the list."""
    best = 0
    for index in range(1, total):
        if moves[index] > moves[best]:
            best = index
    listed: int = moves[best]
    moves[best] = moves[total - 1]
    return listed


@kernel
def outcome(at: Position, move: int, credits: int, low: int, high: int, stack: Stack) -> int:
    """What a legal move nets, kept between `low` and `high`, with that many credits a side.

    With any credit, the move's own threats count too.
    """
    frames, ply, nodes = stack.frames, 1, 0
    frames[1, _STANDING], frames[1, _ALPHA], frames[1, _BETA] = -gain(at, move), -high, -low
    frames[1, _CREDITS], frames[0, _THREATENED] = credits * 17, 0
    after, is_pressed, is_new = play(at, move), credits > 0, True
    while True:
        frame = frames[ply]
        if is_new:
            _open(after, ply, is_pressed, nodes, frame, stack.moves[ply])
            for index, bits in enumerate(after):
                stack.positions[ply, index] = bits
            is_new = False
        if not frame[_LISTED] or frame[_ALPHA] >= frame[_BETA]:
            value: int = -min(frame[_ALPHA], frame[_BETA])
            ply -= 1
            if not ply:
                return value
            frames[ply, _ALPHA] = max(frames[ply, _ALPHA], value)
            if frames[ply, _TRYING] == _PASS:
                hoped = min(frames[ply, _STANDING], frames[ply, _BETA])
                frames[ply, _THREATENED] = frames[ply, _ALPHA] < hoped
            continue
        listed = _most_urgent(stack.moves[ply], frame[_LISTED])
        frame[_LISTED] -= 1
        here, tried = _position(stack, ply), listed & _MOVE
        standing, beta = frame[_STANDING], frame[_BETA]
        if listed == _QUIET_DEFENCES:
            if frame[_ALPHA] < standing:
                frame[_BETA] = min(beta, standing)
                frame[_LISTED] = _list_quiet(here, stack.moves[ply])
                frame[_THREATENED] = 0
            continue
        if tried == _PASS:
            if frame[_ALPHA] >= standing:
                continue
            after, beta = passed(here), min(beta, standing)
        else:
            after = play(here, tried)
            if can_take_king(after):
                continue
            standing += gain(here, tried)
        own, other = (frame[_CREDITS] & 15) - (listed & _COSTS != 0), frame[_CREDITS] >> 4
        if tried == _PASS:
            other = min(other, 1)
        # A trade or a check only puts a threat off.
        is_pressed = listed & _PRESSES != 0 or (frames[ply - 1, _THREATENED] != 0 and ply < 6)
        frame[_TRYING], nodes, ply = tried, nodes + 1, ply + 1
        frames[ply, _STANDING], frames[ply, _CREDITS] = -standing, own << 4 | other
        frames[ply, _ALPHA], frames[ply, _BETA] = -beta, -frame[_ALPHA]
        is_new = True


@kernel
def exact_outcome(at: Position, move: int, credits: int, likely: int, stack: Stack) -> int:
    """Quickest when it turns out to be `likely`."""
    low, high = likely - 1, likely + 1
    while True:
        value = outcome(at, move, credits, low, high, stack)
        if low < value < high or high - low > 2:
            return value
        low, high = (-MATED - 3, likely) if value == low else (likely, MATED + 3)


@inlined
def is_stalemate(at: Position, spare: Ints) -> bool:
    """Only a king with few men is looked at."""
    if count(at.us & ~at.pawns) > 2 or in_check(at):
        return False
    king = lowest(at.kings & at.us)
    return not KING_ATTACKS[king] & ~at.us & ~flip(coverage(passed(at))) and not legal_moves(
        at, spare
    )
