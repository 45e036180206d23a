"""What a line really wins, once its exchanges have ended."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import chess

from models.tactics.facts import Material
from models.tactics.material import best_capture, captured
from models.tactics.play import Play

# In plies: how soon a gain must show, and how long it must then be kept.
_SOON, _SOON_FOR_A_PAWN, _KEPT_FOR = 11, 7, 6
_LONGEST_TAIL = 6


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
    return max(0, -_material(play.pending, play.side).net)


def tallies(play: Play) -> list[Tally]:
    """At each pause: nobody is in check, and the next move takes nothing."""
    steps = list(play.pending) if debt(play) else []
    found, last = [], 0
    for ply, board in enumerate(play.boards):
        move = play.moves[ply] if ply < len(play.moves) else None
        changes = move is not None and bool(move.promotion or board.is_capture(move))
        if ply and not changes and not (move and board.is_check()):
            found.append(Tally(_material(steps, play.side), last, ply))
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
    """The first gain that is kept. A piece goes before a pawn, unless quiet play lies between."""
    pauses = tallies(play)
    kept = [each for each in pauses if each.plies <= _SOON and _is_kept(each, pauses)]
    for least in (2, 1):
        soon = _SOON if least > 1 else _SOON_FOR_A_PAWN
        gains = [each for each in kept if each.material.net >= least and 0 < each.plies <= soon]
        if gains:
            return _with_follow_up(play, gains)
    return None


def _with_follow_up(play: Play, gains: list[Tally]) -> Tally:
    """The first, or a clearly larger one that follows by force."""
    gain = gains[0]
    for later in gains[1:]:
        between = range(gain.plies + gain.plies % 2, later.plies, 2)
        quiet = sum(not (play.checks(ply) or play.victim(ply)) for ply in between)
        is_small = set(gain.material.won) <= {chess.PAWN} and not gain.material.promoted
        is_plain = gain.plies <= 2 and not is_small
        if later.material.net >= gain.material.net + 2 and quiet <= is_small and not is_plain:
            gain = later
    return gain


def _is_kept(gain: Tally, pauses: list[Tally]) -> bool:
    net = gain.material.net
    later = [each for each in pauses if gain.pause <= each.pause <= gain.pause + _KEPT_FOR]
    return min(each.material.net for each in later) >= max(
        min(net, 2) - (net == 2), net - 1 - net // 3
    )


def _material(steps: Iterable[tuple[chess.Board, chess.Move]], side: chess.Color) -> Material:
    taken: dict[bool, Counter[chess.PieceType]] = {True: Counter(), False: Counter()}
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
    return Material(
        *(tuple(sorted(each, reverse=True)) for each in (won.elements(), lost.elements(), promoted))
    )
