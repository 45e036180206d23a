"""Why a move was wrong: the simplest cause that its two lines show and its evals bear out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import chess

from games.game import Eval
from models.tactics.changes import changes_in, concessions
from models.tactics.draws import drawn_by
from models.tactics.facts import Cause, Change, ChangeKind, Explanation, Fault, Material
from models.tactics.gains import debt, outcome, played_out
from models.tactics.lines import LEVEL, bare, centipawns, mate_for, read_line
from models.tactics.material import exchange, played
from models.tactics.play import Play
from models.tactics.themes import tactics_in

# A claim of material needs a drop that agrees: this much for each pawn, up to a rook's worth.
_CENTIPAWNS_A_PAWN, _MOST_PAWNS = 35, 5
# Where this much was at stake, a pawn is the reason only if nothing graver shows.
_MORE_THAN_A_PAWN = 280
_WINNING, _BETTER = 150, 75
# A longer mate than this is told by the piece that it starts by winning.
_PLAIN_MATE = 5
_GRAVE = ("mate threat", "passed pawn", "traded down", "king opened", "king attacked")
_SLIGHT: tuple[ChangeKind, ...] = (
    "piece chased", "pawns broken", "castling lost", "bishop pair", "pawn break",
)  # fmt: skip
_NO_TRICK = ("hangingPiece", "promotion")
_KINGS = ("opposition", "king enters")


@dataclass(frozen=True)
class _Case:
    """`before` and `after` are in centipawns, from the mover's side."""

    played: Play
    reply: Play
    better: Play
    before: int | None
    after: int | None

    @property
    def drop(self) -> int | None:
        return None if self.before is None or self.after is None else self.before - self.after

    @property
    def is_more_than_a_pawn(self) -> bool:
        return (self.drop or 0) > _MORE_THAN_A_PAWN

    def spoils(self, level: int) -> bool:
        """Whether the move takes the eval below that level."""
        return (
            self.before is not None and self.after is not None and self.after < level <= self.before
        )

    def bears_out(self, material: Material) -> bool:
        least = _CENTIPAWNS_A_PAWN * min(material.net, _MOST_PAWNS)
        return self.drop is None or self.drop >= least

    def is_costlier(self, plies: int, pawns: int) -> bool:
        """Whether the move really ends up about that much worse off than the better line."""
        if len(self.better.moves) < 2:
            return True
        gaps = (
            outcome(self.better, each) - outcome(self.played, each) for each in (plies, plies + 2)
        )
        return max(gaps) >= (2 if pawns > 3 else 1)


def explain_fault(
    board: chess.Board,
    move: chess.Move,
    refutation: Sequence[chess.Move],
    better: Sequence[chess.Move],
    before: Eval | None,
    after: Eval | None,
) -> Fault:
    """`board` is before the move, with its move stack. The evals are from White's side."""
    better = () if better and better[0] == move else better
    later = board.copy()
    later.push(move)
    case = _Case(
        Play.of(board, (move, *refutation)),
        Play.of(later, refutation),
        Play.of(board, better),
        *(centipawns(each, board.turn) if each else None for each in (before, after)),
    )
    punishment, chance = read_line(later, refutation, after), read_line(board, better, before)
    if not _is_real_loss(case, punishment):
        punishment = bare(later, refutation)
    if not (punishment.material or punishment.mate or punishment.draw):
        punishment = _regaining(case, after) or punishment
    if not _is_real_miss(case, chance):
        chance = bare(board, better)
    if draw := drawn_by(later):
        return Fault(draw, Explanation(draw=draw), chance)
    if mate_for(before, board.turn) and (has := mate_for(after, board.turn)):
        # Only a slower mate: what the other side takes on the way is beside the point.
        is_slower = chance.mate is not None and chance.mate <= has
        return Fault("missed mate" if is_slower else None, bare(later, refutation), chance)
    if cause := _forcing_cause(case, punishment, chance):
        return Fault(cause, punishment, chance)
    return _quiet_fault(case, punishment, chance)


def _is_real_loss(case: _Case, punishment: Explanation) -> bool:
    lost = punishment.material
    if not lost or punishment.mate:
        return True
    # The better move may give up as much to avoid it, and a tactic this costly is still the point.
    is_the_point = set(punishment.themes) - set(_NO_TRICK) and case.is_more_than_a_pawn
    is_costlier = is_the_point or case.is_costlier(len(punishment.line) + 1, lost.net)
    return case.bears_out(lost) and bool(is_costlier)


def _regaining(case: _Case, after: Eval | None) -> Explanation | None:
    """A tactic that wins back what the move took, which is then no loss of material."""
    if not case.played.victim(0) or (case.drop or 0) < _WINNING:
        return None
    start = case.reply.boards[0]
    gain = read_line(start, case.reply.moves, after)
    shown = played_out(case.reply).cut(len(gain.line))
    tactics = tuple(each for each in tactics_in(shown) if each.theme not in _NO_TRICK)
    return Explanation(gain.line, tactics) if gain.material and tactics else None


def _is_real_miss(case: _Case, chance: Explanation) -> bool:
    won = chance.material
    if not won or chance.mate:
        return True
    return case.bears_out(won) and case.is_costlier(len(chance.line), won.net)


def _forcing_cause(case: _Case, punishment: Explanation, chance: Explanation) -> Cause | None:
    """A mate, a draw, or more than a pawn."""
    lost, missed = (each.material.net if each.material else 0 for each in (punishment, chance))
    if _is_about_mate(punishment):
        return "allowed mate"
    if chance.mate and (chance.mate <= _PLAIN_MATE or lost < 3):
        return "missed mate"
    if punishment.draw:
        return punishment.draw
    if lost >= 2 and (lost >= min(missed, 3)):
        return _loss(punishment)
    if missed >= 2:
        return _miss(chance)
    if _fails_to_take_back(case):
        return "missed recapture"
    if chance.draw and case.after is not None and case.after < -LEVEL:
        return "missed draw"
    return None


def _is_about_mate(found: Explanation) -> bool:
    if not found.mate:
        return False
    return found.mate <= _PLAIN_MATE or not (found.material and "hangingPiece" in found.themes)


def _loss(punishment: Explanation) -> Cause:
    if "hangingPiece" in punishment.themes:
        return "hung piece"
    if punishment.tactics:
        return "allowed tactic"
    return "lost pawn" if punishment.material == Material((chess.PAWN,)) else "lost material"


def _miss(chance: Explanation) -> Cause:
    return "missed tactic" if set(chance.themes) - {"hangingPiece"} else "missed material"


def _fails_to_take_back(case: _Case) -> bool:
    better = case.better
    if not better.moves or not debt(better):
        return False
    square = better.pending[-1][1].to_square
    if better.moves[0].to_square != square or case.played.falls(square, 0) in (0, 2, 4):
        return False
    return exchange(better.boards[0], better.moves[0]) > 0 and case.is_costlier(4, debt(better))


def _quiet_fault(case: _Case, punishment: Explanation, chance: Explanation) -> Fault:
    """A pawn, or a change in the position that the other line does not have."""
    allowed = _with_change(case.reply, _allowed_changes(case))
    missed = _with_change(case.better, _missed_changes(case))
    is_more = case.is_more_than_a_pawn
    is_grave = bool(allowed.change and allowed.change.kind in _GRAVE)
    if punishment.tactics and not punishment.material:
        return Fault("allowed tactic", punishment, chance)
    if punishment.material and (punishment.tactics or not (is_more and is_grave)):
        return Fault(_loss(punishment), punishment, chance)
    if allowed.change and is_grave:
        return Fault(allowed.change.kind, allowed, chance)
    if chance.material and not (is_more and missed.change and not chance.tactics):
        return Fault(_miss(chance), allowed, chance)
    is_outweighed = allowed.change and (
        allowed.change.kind in _KINGS or (missed.change and missed.change.kind in _SLIGHT)
    )
    if missed.change and not is_outweighed:
        return Fault("missed chance", allowed, missed)
    return Fault(allowed.change.kind if allowed.change else None, allowed, missed)


def _rest(play: Play) -> Play:
    """From the other side's first move."""
    if not play.moves:
        return play
    return Play.of(played(play.boards[0], play.moves[0]), play.moves[1:])


def _allowed_changes(case: _Case) -> list[Change]:
    """The gravest first, and none that comes after the better move too."""
    board, instead = case.played.boards[0], case.better.moves[:1]
    anyway = [*changes_in(_rest(case.better)), *(concessions(board, *instead) if instead else ())]
    found = [*changes_in(case.reply), *concessions(board, case.played.moves[0])]
    kinds = {each.kind for each in anyway} | _harmless(case)
    return sorted((each for each in found if each.kind not in kinds), key=_is_slight)


def _missed_changes(case: _Case) -> list[Change]:
    """Only what matters, from a position that had something in it."""
    kinds = {"piece chased", *(each.kind for each in changes_in(_rest(case.reply)))}
    if case.before is not None and case.before < -_WINNING:
        return []
    if not case.spoils(_WINNING):
        kinds.add("traded down")
    if case.before is not None and case.before < _BETTER:
        # An attack that was only worth equality is not why the move loses.
        kinds.add("king opened")
    told = {*_GRAVE, *_KINGS, *(() if case.is_more_than_a_pawn else _SLIGHT)}
    return [each for each in changes_in(case.better) if each.kind in told - kinds]


def _harmless(case: _Case) -> set[ChangeKind]:
    """A trade is a cause only where it changes how the game stands, and a nuisance no disaster."""
    kinds: set[ChangeKind] = set()
    if not (case.spoils(_WINNING) or case.spoils(-_WINNING)):
        kinds.add("traded down")
    if not case.spoils(_BETTER):
        kinds.add("queens traded")
    if not case.is_costlier(4, 1):
        kinds.add("taken back")
    if case.is_more_than_a_pawn:
        kinds.update(_SLIGHT)
    return kinds


def _is_slight(change: Change) -> bool:
    return change.kind not in _GRAVE


def _with_change(play: Play, changes: Sequence[Change]) -> Explanation:
    change = next(iter(changes), None)
    return replace(bare(play.boards[0], play.moves, change.plies if change else 0), change=change)
