"""A label for each move. The three faults are Lichess's, and no other label displaces them."""

from dataclasses import dataclass
from itertools import islice

import chess

from models.review.commentary import Label
from models.review.material import captured, exchange
from models.review.study import Adviser, Effort, Study, chance_of, mate_for
from models.review.tactics import is_sacrifice

# Drops and margins are in points of winning chances out of 100.
_BEST_DROP, _BEST_CENTIPAWNS = 1, 15
_MISSED_MATE, _MISSED_CENTIPAWNS = 2, 250
RARE = 0.15
_CANDIDATE_DROP = 3
_GREAT_MARGIN, _BRILLIANT_MARGIN = 10, 7
_STILL_ALIVE, _NOT_WORSE, _WON_ANYWAY = 30, 45, 85
_RIVALS = 3


@dataclass(frozen=True, slots=True)
class Find:
    """A rare best move, and the winning chances after it and after the usual move."""

    label: Label
    chance: float
    usual_chance: float


def plain_label(study: Study, ply: int) -> Label | None:
    """Any label but great and brilliant. None if that would take an eval that is missing."""
    if judgment := study.judgments[ply]:
        return judgment
    if len(list(islice(study.boards[ply].legal_moves, 2))) == 1:
        return "forced"
    if study.is_mate(ply):
        return "best"
    if ply < study.book:
        return "book"
    drop = study.drop(ply)
    if drop is None:
        return None
    if study.engine_move(ply) == study.moves[ply]:
        return "best"
    if _is_miss(study, ply):
        return "miss"
    mover = study.game.mover(ply)
    had, has = (mate_for(each, mover) for each in study.evals[ply : ply + 2])
    if had and has and has >= had:
        return "good"
    is_as_good = drop <= _BEST_DROP and study.centipawns_lost(ply) <= _BEST_CENTIPAWNS
    return "best" if is_as_good else "good"


def _is_miss(study: Study, ply: int) -> bool:
    """A quick mate or a piece let go in a game so lopsided that Lichess counts no fault."""
    mover = study.game.mover(ply)
    had, has = (mate_for(each, mover) for each in study.evals[ply : ply + 2])
    if had and has:
        return had <= _MISSED_MATE and has >= had
    if study.centipawns_lost(ply) < _MISSED_CENTIPAWNS:
        return False
    board, move = study.boards[ply], study.moves[ply]
    passed_up = _best_capture(board) - max(0, exchange(board, move))
    given = _best_capture(study.boards[ply + 1]) - (3 if captured(board, move) else 0)
    return max(passed_up, given) >= 3


def _best_capture(board: chess.Board) -> int:
    return max((exchange(board, each) for each in board.generate_legal_captures()), default=0)


def is_routine_capture(study: Study, ply: int) -> bool:
    """Taking back, or taking what is there for free."""
    board, move = study.boards[ply], study.moves[ply]
    return board.is_capture(move) and (study.is_recapture(ply, move) or exchange(board, move) > 0)


def may_be_praised(study: Study, ply: int) -> bool:
    """Rare and seemingly best, in a game that is not lost."""
    if not study.choices or study.choices.played(ply) > RARE:
        return False
    drop, chance = study.drop(ply), study.chance(ply + 1, study.game.mover(ply))
    if drop is None or chance is None or drop > _CANDIDATE_DROP or chance < _STILL_ALIVE:
        return False
    is_usual = study.choices.usual(ply) == study.game.moves[ply]
    return not (is_usual or study.is_mate(ply) or is_routine_capture(study, ply))


def confirmed_find(study: Study, ply: int, adviser: Adviser) -> Find | None:
    """Great or brilliant, if a deep look chooses it too and what people play is much worse."""
    assert study.choices
    mover, before = study.game.mover(ply), study.game.moves[:ply]
    shares = study.choices.of(ply)
    rivals = [each for each in shares if each != study.game.moves[ply]][:_RIVALS]

    def after(move: str, effort: Effort) -> float:
        advice = adviser((*before, move), effort)
        return chance_of(advice.eval, mover) if advice and advice.eval.mate != 0 else 100

    chance = study.chance(ply + 1, mover) or 0
    if chance - after(rivals[0], "glance") < _BRILLIANT_MARGIN:
        return None
    advice = adviser(before, "deep")
    if advice is None or advice.line[:1] != (study.game.moves[ply],):
        return None
    study.learn(ply, advice)
    chance = min(chance, chance_of(advice.eval, mover))
    others = [after(each, "look") for each in rivals]
    weights = [shares[each] for each in rivals]
    typical = sum(w * each for w, each in zip(weights, others, strict=True)) / sum(weights)
    margin = chance - max(typical, others[0])
    if others[0] > _WON_ANYWAY or chance < _STILL_ALIVE:
        return None
    if margin >= _BRILLIANT_MARGIN and chance >= _NOT_WORSE and _is_given_up(study, ply):
        return Find("brilliant", chance, others[0])
    return Find("great", chance, others[0]) if margin >= _GREAT_MARGIN else None


def _is_given_up(study: Study, ply: int) -> bool:
    """A sacrifice, and not a trade in disguise that gets as much back with the next move."""
    board, move = study.boards[ply], study.moves[ply]
    if not is_sacrifice(board, move):
        return False
    after = study.boards[ply + 1]
    for taking in after.generate_legal_captures(to_mask=chess.BB_SQUARES[move.to_square]):
        taken = after.copy(stack=False)
        taken.push(taking)
        if exchange(after, taking) > 0 and _best_capture(taken) < -exchange(board, move):
            return True
    return False
