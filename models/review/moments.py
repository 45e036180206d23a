"""Which moves tell the story of a game."""

from collections.abc import Sequence

import chess

from models.review.commentary import SLIPS, Label
from models.review.labels import is_routine_capture
from models.review.study import Study, mate_for
from models.review.tactics import is_sacrifice

_FEWEST, _MOST = 3, 5
# Winning chances out of 100 at which a side is winning, is all right, and has lost.
_WINNING, _ALL_RIGHT, _LOST = 70, 40, 25
# Moments weigh about as much as the winning chances that hung on them.
_WORTH_TELLING = 10
_MATING_SACRIFICE = 50
_PRAISE_WEIGHTS: dict[Label | None, float] = {"brilliant": 100, "great": 40}


def turning_point(study: Study) -> int | None:
    """The fault after which the loser never stood well again, else the last win thrown away.

    None where no move decided the game, as when the side that was winning lost on time.
    """
    faults = {
        ply: (before, after)
        for ply, judgment in enumerate(study.judgments)
        if judgment
        and (before := study.chance(ply, study.game.mover(ply))) is not None
        and (after := study.chance(ply + 1, study.game.mover(ply))) is not None
        and before > _LOST
    }
    chances = {
        plies: chance
        for plies in range(len(study.boards))
        if (chance := study.chance(plies, chess.WHITE)) is not None
    }
    if not faults:
        return None
    final = chances[max(chances)]
    loser = chess.WHITE if final < 50 else chess.BLACK
    own = {plies: chance if loser else 100 - chance for plies, chance in chances.items()}
    has_lost = study.game.result in ("*", "0-1" if loser else "1-0")
    if has_lost and own[max(own)] < _ALL_RIGHT:
        last_well = max((plies for plies in own if own[plies] >= _ALL_RIGHT), default=0)
        fatal = [ply for ply in faults if ply >= last_well and study.game.mover(ply) == loser]
        if fatal:
            return max(fatal, key=lambda ply: (ply >= study.book, _at_stake(*faults[ply])))
        if own[max(own)] <= _LOST:
            return None
    thrown = [
        ply
        for ply, (had, has) in faults.items()
        if had >= _WINNING
        and has <= 100 - _ALL_RIGHT
        and study.game.result != ("1-0" if study.game.mover(ply) else "0-1")
    ]
    return max(thrown, default=None)


def _at_stake(had: float, has: float) -> float:
    """A drop counts for less the nearer the game was to lost already."""
    return (had - has) * min(1, 2 * had / _ALL_RIGHT - 1)


def choose_moments(study: Study, labels: Sequence[Label | None], turn: int | None) -> list[int]:
    """Three to five plies: the turning point, then good and bad for each side, then by weight."""
    weights = {
        ply: weight for ply, label in enumerate(labels) if (weight := _weight(study, ply, label))
    }
    ranked = sorted(weights, key=lambda ply: -weights[ply])
    chosen = [] if turn is None else [turn]

    def add(good: bool | None, side: chess.Color | None, least: float) -> None:
        fitting = [
            ply
            for ply in ranked
            if good in (None, labels[ply] not in SLIPS) and side in (None, study.game.mover(ply))
        ]
        is_met = (good, side) != (None, None) and set(fitting) & set(chosen)
        fresh = [ply for ply in fitting if ply not in chosen and not _repeats(ply, chosen, labels)]
        if fresh and not is_met and weights[fresh[0]] >= least and len(chosen) < _MOST:
            chosen.append(fresh[0])

    add(True, None, 0)
    add(False, None, 0)
    for side in chess.COLORS:
        add(None, side, 0)
    for side in chess.COLORS:
        add(True, side, 2 * _WORTH_TELLING)
    for _ in range(_MOST):
        add(None, None, _WORTH_TELLING if len(chosen) >= _FEWEST else 0)
    return sorted(chosen)


def _repeats(ply: int, chosen: Sequence[int], labels: Sequence[Label | None]) -> bool:
    """A side's two slips in a row are mostly one oversight, and one great move will do."""
    if labels[ply] == "great":
        return any(labels[other] == "great" and (ply - other) % 2 == 0 for other in chosen)
    return labels[ply] in SLIPS and any(
        abs(ply - other) == 2 and labels[other] in SLIPS for other in chosen
    )


def _weight(study: Study, ply: int, label: Label | None) -> float:
    drop, mover = study.drop(ply) or 0, study.game.mover(ply)
    chance = study.chance(ply, mover)
    if label in SLIPS:
        if ply < study.book and label != "blunder":
            return 0
        is_quick_mate = mate_for(study.evals[ply], mover) == 1
        return max(drop, 15 if is_quick_mate else 1) * (1 if (chance or 0) > _LOST else 0.5)
    rarity = 1 - study.choices.played(ply) if study.choices else 0.5
    if label in _PRAISE_WEIGHTS:
        return _PRAISE_WEIGHTS[label] + rarity
    if study.is_mate(ply):
        return 6
    if chance is None or study.drop(ply) is None:
        return 0
    if label != "best":
        return 0.01 * rarity if label in ("book", "good") else 0
    gift = (study.drop(ply - 1) or 0) if ply and study.judgments[ply - 1] else 0
    merit = 1 + min(gift, 30)
    mates = mate_for(study.evals[ply + 1], mover)
    if mates and is_sacrifice(study.boards[ply], study.moves[ply]):
        return _MATING_SACRIFICE + rarity
    if mates and mates < 4 and not mate_for(study.evals[max(0, ply - 1)], mover):
        merit += 12
    elif not _LOST < chance < 90:
        merit /= 3
    return merit * rarity * (0.3 if is_routine_capture(study, ply) else 1)
