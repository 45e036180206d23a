"""Which moves are worth a lesson. A quiet game has few, and none is added as filler."""

from collections.abc import Mapping, Sequence

import chess

from models.review.analysed_game import AnalysedGame, mate_for
from models.review.commentary import PRAISE, SLIPS, Label, MoveNote, standing
from models.review.praise import is_routine_capture, may_be_praised, offered_piece
from models.review.story import LOST, thrown_win
from models.tactics.material import VALUES

MOST_MOMENTS = 5
# A moment weighs about as much as the winning chances that hung on it.
_WORTH_TELLING, _WORTH_A_MENTION = 10, 7
_MISSED_MATE = 15
_QUICK_MATE = 4
# A move that more players than this find is no credit to anyone.
_OBVIOUS = 0.4
_DECIDED = 90


def worst_moments(
    game: AnalysedGame, labels: Sequence[Label | None], turn: int | None
) -> list[int]:
    """The moves that the story names, each side's costliest mistake, then others by weight."""
    weights = {ply: _cost(game, ply, label) for ply, label in enumerate(labels) if label in SLIPS}
    ranked = sorted(weights, key=lambda ply: -weights[ply])
    chosen = [ply for ply in dict.fromkeys((turn, thrown_win(game))) if ply is not None]

    def repeats(ply: int, other: int) -> bool:
        """A side's two slips in a row are mostly one oversight, and one harmless miss will do."""
        return abs(ply - other) in (0, 2) or labels[ply] == labels[other] == "miss"

    def add(among: Sequence[int], least: float) -> None:
        fresh = [ply for ply in among if not any(repeats(ply, other) for other in chosen)]
        if fresh and weights[fresh[0]] >= least and len(chosen) < MOST_MOMENTS - 1:
            chosen.append(fresh[0])

    for side in chess.COLORS:
        if side not in map(game.game.mover, chosen):
            add([ply for ply in ranked if game.game.mover(ply) == side], _WORTH_TELLING)
    for _ in range(MOST_MOMENTS):
        add(ranked, _WORTH_TELLING if chosen else _WORTH_A_MENTION)
    return sorted(chosen, key=lambda ply: (ply != turn, -weights[ply]))


def standout(game: AnalysedGame, labels: Sequence[Label | None]) -> int | None:
    """The sound move that promises most before the engine is asked about it."""
    promise = {
        ply: _promise(game, ply) for ply, label in enumerate(labels) if label in ("best", "good")
    }
    best = max(promise, key=promise.__getitem__, default=None)
    return best if best is not None and promise[best] > 0 else None


def is_worth_showing(note: MoveNote) -> bool:
    """For a sound move: praised, or with a mate or more than a pawn to show for it."""
    gain = note.gain
    return note.label in PRAISE or bool(
        gain and (gain.mate or (gain.material and gain.material.net > 1))
    )


def best_moments(notes: Mapping[int, MoveNote], highlight: int | None, room: int) -> list[int]:
    """The highlight, then brilliant moves, then a great move for each side that has none yet."""
    chosen = [] if highlight is None else [highlight]
    praised = [ply for ply, note in notes.items() if note.label in PRAISE and ply != highlight]
    for ply in sorted(praised, key=lambda ply: (notes[ply].label == "great", notes[ply].chance)):
        is_first = all((ply - other) % 2 or notes[other].label not in PRAISE for other in chosen)
        if len(chosen) < room and (is_first or notes[ply].label == "brilliant"):
            chosen.append(ply)
    return chosen


def _cost(game: AnalysedGame, ply: int, label: Label | None) -> float:
    if ply in game.book and label != "blunder":
        return 0
    before, _ = game.chances(ply)
    missed_mate = _MISSED_MATE * (mate_for(game.evals[ply], game.game.mover(ply)) == 1)
    return max(game.drop(ply) or 0, missed_mate) * (1 if (before or 0) > LOST else 0.5)


def _is_turned(game: AnalysedGame, ply: int) -> bool:
    """Whether the mover, not winning before the opponent's move, is on top after this one."""
    earlier, now = (game.chance(each, game.game.mover(ply)) or 0 for each in (ply - 1, ply + 1))
    return standing(earlier) != "winning" and standing(now) in ("better", "winning")


def _promise(game: AnalysedGame, ply: int) -> float:
    """Sacrifices first, then the start of a mate, then the punishment of a mistake."""
    mover, (before, after) = game.game.mover(ply), game.chances(ply)
    if game.is_mate(ply) or before is None or after is None:
        return 0
    share = game.choices.played(ply) if game.choices else 0.3
    mates = mate_for(game.evals[ply + 1], mover)
    is_new_mate = mates and not mate_for(game.evals[max(0, ply - 1)], mover)
    was_decided = (game.chance(max(0, ply - 1), mover) or 0) > _DECIDED
    if (may_be_praised(game, ply) or (mates and mates < _QUICK_MATE)) and (
        piece := offered_piece(game, ply)
    ):
        worth = (50 + 5 * VALUES[piece.piece]) * (2 - share) + 20 * bool(is_new_mate)
        return 0 if was_decided and not mates else worth
    if share > _OBVIOUS or was_decided or is_routine_capture(game, ply):
        return 0
    is_gift = ply and game.judgments[ply - 1] in ("mistake", "blunder") and _is_turned(game, ply)
    gift = min(game.drop(ply - 1) or 0, 30) if is_gift else 0
    return (gift + 15 * bool(is_new_mate and mates and mates < _QUICK_MATE)) * (1 - share)
