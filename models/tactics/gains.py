"""What a line really wins, once its exchanges have ended."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import chess

from models.tactics.facts import Material
from models.tactics.material import best_capture, captured, played
from models.tactics.play import Play, Step

# In plies: how soon a gain must show, and how long it must then be kept.
_SOON, _SOON_FOR_A_PAWN, _KEPT_FOR = 11, 7, 6
_LONGEST_TAIL = 6
# Each quiet move leaves the other side choices, so a gain after more of them proves little.
_MOST_QUIET = 2
_EVEN = Material()


@dataclass(frozen=True, slots=True)
class Tally:
    """The material at a pause, and the number of plies up to the last capture before it."""

    material: Material
    plies: int
    pause: int


def played_out(play: Play) -> Play:
    """The line, and the captures that are pending where it stops."""
    play = play.cut(_SOON + _KEPT_FOR)
    for _ in range(_LONGEST_TAIL):
        if not (move := best_capture(play.end)):
            break
        play = play.then(move)
    return play


def debt(play: Play) -> int:
    """What the side is behind in the exchange under way. Getting that back wins nothing."""
    return -_material(_owed(play), play.side).net


def tallies(play: Play) -> list[Tally]:
    """At each pause: nobody is in check, and the next move takes nothing."""
    steps: list[Step] = []
    owed = _material(_owed(play), play.side)
    found, last = [], 0
    for ply, board in enumerate(play.boards):
        move = play.moves[ply] if ply < len(play.moves) else None
        changes = move is not None and bool(move.promotion or board.is_capture(move))
        if ply and not changes and not (move and board.is_check()):
            found.append(Tally(_material(steps, play.side, owed), last, ply))
        if move and changes:
            steps.append((board, move))
            last = ply + 1
    return found


def outcome(play: Play, plies: int) -> int:
    """The side's gain in pawns, or its loss, at the first pause after so many plies."""
    pauses = tallies(played_out(play))
    late = [each for each in pauses if each.pause >= plies] or pauses[-1:]
    return late[0].material.net if late else 0


def lasting_gain(play: Play) -> Tally | None:
    """The first gain that is kept, or a clearly larger one that follows by force."""
    pauses = tallies(play)
    gains = [each for each in pauses if _is_soon(play, each) and _is_kept(each, pauses)]
    gain = next(iter(gains), None)
    for later in gains[1:]:
        assert gain
        is_small = gain.material.net < 2 or _is_pawns(gain.material)
        is_plain = gain.plies <= 2 and not is_small
        allowed = is_small and not _is_pawns(later.material)
        is_forced = _quiet_moves(play, gain.plies, later.plies) <= allowed
        if later.material.net >= gain.material.net + 2 - is_small and is_forced and not is_plain:
            gain = later
    return gain and _as_told(play, gain)


def is_threatened(play: Play) -> bool:
    """Whether the side's last quiet move threatens anything. If not, what it then takes was a gift.

    With only kings and pawns, having to move is threat enough.
    """
    quiet = _quiet_plies(play)
    if not quiet or play.end.occupied == play.end.kings | play.end.pawns:
        return True
    again = played(play.boards[quiet[-1] + 1], chess.Move.null())
    return bool(best_capture(again)) or any(
        move.promotion or (again.gives_check(move) and played(again, move).is_checkmate())
        for move in again.legal_moves
    )


def _as_told(play: Play, gain: Tally) -> Tally:
    """A pawn that went before the line began is no part of a piece that it wins."""
    is_paid = chess.PAWN in gain.material.lost and debt(play) == 1
    if not is_paid or gain.material.net < 4:
        return gain
    return replace(gain, material=replace(gain.material, lost=gain.material.lost[:-1]))


def _promotion_run(play: Play) -> set[int]:
    """The plies at which the side moves a pawn that goes on to promote."""
    plies, waiting = set[int](), set[chess.Square]()
    for ply in reversed(play.own_plies):
        move = play.moves[ply]
        if move.promotion or move.to_square in waiting:
            waiting.discard(move.to_square)
            waiting.add(move.from_square)
            plies.add(ply)
    return plies


def _is_soon(play: Play, gain: Tally) -> bool:
    latest = _SOON_FOR_A_PAWN if _is_pawns(gain.material) else _SOON
    is_direct = _quiet_moves(play, 0, gain.plies) <= _MOST_QUIET
    return gain.material.net > 0 and 0 < gain.plies <= latest and is_direct


def _is_pawns(material: Material) -> bool:
    return set(material.won) <= {chess.PAWN} and not material.promoted


def _quiet_moves(play: Play, start: int, end: int) -> int:
    return sum(ply >= start for ply in _quiet_plies(play.cut(end)))


def _quiet_plies(play: Play) -> list[int]:
    """The side's moves that neither check, take, answer a check, nor run a pawn to promotion."""
    run = _promotion_run(play)
    return [
        ply
        for ply in play.own_plies
        if not (play.checks(ply) or play.victim(ply) or ply in run or play.boards[ply].is_check())
    ]


def _is_kept(gain: Tally, pauses: list[Tally]) -> bool:
    net = gain.material.net
    later = [each for each in pauses if gain.pause <= each.pause <= gain.pause + _KEPT_FOR]
    return min(each.material.net for each in later) >= max(
        min(net, 2) - (net == 2), net - 1 - net // 3
    )


def _owed(play: Play) -> Sequence[Step]:
    """The whole exchange or only its last capture, whichever leaves the side less behind."""
    steps = max(play.pending, play.pending[-1:], key=lambda each: _material(each, play.side).net)
    return steps if _material(steps, play.side).net < 0 else ()


def _material(steps: Iterable[Step], side: chess.Color, so_far: Material = _EVEN) -> Material:
    taken = {side: Counter(so_far.won), not side: Counter(so_far.lost)}
    crowned: dict[chess.Square, tuple[bool, chess.PieceType]] = {}
    for board, move in steps:
        if victim := captured(board, move):
            # A piece taken as soon as it is promoted cost its owner only the pawn.
            is_new = crowned.pop(move.to_square, None) == (not board.turn, victim)
            taken[board.turn][chess.PAWN if is_new else victim] += 1
        if move.promotion:
            crowned[move.to_square] = (board.turn, move.promotion)
    promoted = [piece for owner, piece in crowned.values() if owner == side]
    for piece in (piece for owner, piece in crowned.values() if owner != side):
        # The other side's new piece is as bad as losing one for a pawn.
        taken[not side][piece] += 1
        taken[side][chess.PAWN] += 1
    won, lost = taken[side] - taken[not side], taken[not side] - taken[side]
    for ours, theirs in ((chess.KNIGHT, chess.BISHOP), (chess.BISHOP, chess.KNIGHT)):
        traded = min(won[ours], lost[theirs])
        won[ours] -= traded
        lost[theirs] -= traded
    for one, other in ((won, lost), (lost, won)):
        if one[chess.ROOK] >= 2 and other[chess.QUEEN]:
            # Nobody calls two rooks for the queen a win.
            one[chess.ROOK] -= 2
            other[chess.QUEEN] -= 1
    return Material(
        *(tuple(sorted(each, reverse=True)) for each in (won.elements(), lost.elements(), promoted))
    )
