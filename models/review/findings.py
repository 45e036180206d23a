"""What a move did on the board, in words. Each claim rests on a line of best play."""

from dataclasses import dataclass

import chess

from models.review.commentary import Cause
from models.review.material import VALUES, Haul, captured, exchange, hauls, lasting_gain
from models.review.study import Inquiry, Line, Study, mate_for
from models.review.tactics import Tactic, placed, tactic_in

# A claim of material needs an eval that agrees: this much for each pawn, up to a rook's worth.
_CENTIPAWNS_A_PAWN, _MOST_PAWNS = 45, 5
# Where this much was at stake, a pawn is not the reason.
_MORE_THAN_A_PAWN = 280
# With winning chances below this, a missed pawn is beside the point.
_TOO_FAR_BEHIND = 35
# A short search proves a mate, but its count of a long one is often too high.
_COUNTED_MATE = 4
_PLAIN_PLIES = 3


@dataclass(frozen=True, slots=True)
class Finding:
    """`does` follows the move in a sentence. `names_better` if it has the better move in it."""

    does: str
    cause: Cause | None = None
    names_better: bool = False


@dataclass(frozen=True, slots=True)
class _Gain:
    haul: Haul
    tactic: Tactic | None

    def __str__(self) -> str:
        wins = "makes a new queen" if self.haul.promotions > 0 else f"wins {self.haul}"
        return f"{self.tactic.does} and {wins}" if self.tactic else wins


def written(board: chess.Board, move: chess.Move) -> str:
    """Such as "14. Bxh7+" or "22…Rd8"."""
    return f"{board.fullmove_number}{'. ' if board.turn else '…'}{board.san(move)}"


def what_went_wrong(study: Study, ply: int, inquiry: Inquiry | None) -> Finding | None:
    board, mover = study.boards[ply], study.game.mover(ply)
    before, after = study.evals[ply : ply + 2]
    better = study.better_line(ply, inquiry)
    if study.boards[ply + 1].is_stalemate():
        return Finding("is stalemate", "stalemate")
    if (moves := mate_for(after, not mover)) and not mate_for(before, not mover):
        mate, _ = _mate(study.boards[ply + 1], study.reply(ply, inquiry), moves)
        return Finding(f"allows {mate}", "allowed mate")
    if moves := mate_for(before, mover):
        mate, is_named = _mate(board, better, moves)
        return Finding(f"misses {mate}", "missed mate", is_named)
    line = (study.moves[ply], *study.reply(ply, inquiry))
    lost, missed = _loss(study, ply, line, better), _missed(study, ply, line, better)
    if missed and (not lost or lost.haul.net < min(missed.haul.net, VALUES[chess.KNIGHT])):
        instead = written(board, better[0])
        return Finding(f"misses {instead}, which {missed}", "missed win", names_better=True)
    if lost:
        return _losing(study, ply, line[1], lost)
    if better and study.is_recapture(ply, better[0]) and _is_left(study, ply, line, better):
        taken = placed(board, better[0].to_square)
        does = f"does not take back the {taken} with {written(board, better[0])}"
        return Finding(does, "missed win", names_better=True)
    return None


def what_it_achieved(study: Study, ply: int, *, is_confirmed: bool) -> Finding | None:
    """For a sound move: the mate that it forces, or the material that it wins.

    `is_confirmed` if its line comes from a deep look.
    """
    if study.is_mate(ply):
        return Finding("is checkmate")
    board, mover, move = study.boards[ply], study.game.mover(ply), study.moves[ply]
    if moves := mate_for(study.evals[ply + 1], mover):
        return Finding(f"forces mate in {moves + 1}" if moves < _COUNTED_MATE else "forces mate")
    line = study.known_line(ply) or (move, *study.reply(ply))
    gain = _gain(study, ply, line)
    earlier, now = study.evals[max(0, ply - 1)], study.evals[ply + 1]
    if not (gain and earlier and now) or (gain.haul.net == 1 and not captured(board, move)):
        return None
    # Material that only pays for a lost position is no win to speak of.
    stands = now.centipawns(1000) * (1 if mover else -1)
    swing = stands - earlier.centipawns(1000) * (1 if mover else -1)
    # A winning eval agrees with any claim, and the tail of a shallow line is often a blunder.
    is_plain = is_confirmed or gain.haul.plies <= _PLAIN_PLIES
    is_borne_out = _agrees(max(stands, swing) if is_plain else swing * 2 // 3, gain.haul.net)
    return Finding(str(gain)) if is_borne_out else None


def mate_in_one(board: chess.Board) -> chess.Move | None:
    """This much can be seen without an engine."""
    for move in board.legal_moves:
        if board.gives_check(move):
            after = board.copy(stack=False)
            after.push(move)
            if after.is_checkmate():
                return move
    return None


def _mate(board: chess.Board, line: Line, moves: int) -> tuple[str, bool]:
    """The mate in words, and whether they name its first move."""
    if moves <= 2 and (at_once := mate_in_one(board)):
        return f"mate in one with {written(board, at_once)}", True
    mate = f"mate in {moves}" if moves <= _COUNTED_MATE else "a forced mate"
    return (f"{mate}, starting with {written(board, line[0])}", True) if line else (mate, False)


def _agrees(centipawns: int, pawns: int) -> bool:
    too_much = pawns == 1 and centipawns > _MORE_THAN_A_PAWN
    return centipawns >= _CENTIPAWNS_A_PAWN * min(pawns, _MOST_PAWNS) and not too_much


def _hauls(study: Study, start: int, ply: int, line: Line, side: chess.Color) -> list[Haul]:
    """For a line played from `ply`, counting the game's captures since `start` too."""
    return hauls(study.boards[start], (*study.moves[start:ply], *line), ply - start, side)


def _final(study: Study, ply: int, line: Line) -> int | None:
    points = _hauls(study, ply, ply, line, study.game.mover(ply))
    return points[-1].net if points else None


def _gain(study: Study, ply: int, line: Line) -> _Gain | None:
    """What the mover wins by a line. Merely taking back, now or a move later, wins nothing."""
    takes_back = any(study.is_recapture(ply, each) for each in line[:5:2])
    start = study.exchange_start(ply) if takes_back else ply
    mover = study.game.mover(ply)
    haul = lasting_gain(_hauls(study, start, ply, line, mover), ply - start)
    if haul is None or haul.promotions < 0 or haul.plies - (ply - start) > len(line) + 1:
        return None
    return _Gain(haul, tactic_in(study.boards[ply], line) if haul.net >= 2 else None)


def _missed(study: Study, ply: int, line: Line, better: Line) -> _Gain | None:
    gain = _gain(study, ply, better) if better else None
    if gain is None or not _agrees(study.centipawns_lost(ply), gain.haul.net):
        return None
    if gain.haul.net == 1 and (study.chance(ply, study.game.mover(ply)) or 0) < _TOO_FAR_BEHIND:
        return None
    kept = _gain(study, ply, line)
    return gain if gain.haul.net - (kept.haul.net if kept else 0) >= min(2, gain.haul.net) else None


def _loss(study: Study, ply: int, line: Line, better: Line) -> _Gain | None:
    """What the opponent wins after the move, and would not have won after the better one."""
    if len(line) < 2:
        return None
    takes_back = study.is_recapture(ply, line[0]) and len(better) > 1
    start = study.exchange_start(ply) if takes_back else ply
    key = ply - start + 1
    whole = (*study.moves[start:ply], *line)
    haul = lasting_gain(hauls(study.boards[start], whole, key, not study.game.mover(ply)), key)
    if haul is None or haul.promotions < 0 or haul.plies > len(whole) + 1:
        return None
    if not _agrees(study.centipawns_lost(ply), haul.net):
        return None
    if better and _is_lost_anyway(study, ply, line[1], better[0]):
        return None
    if len(better) > 1:
        saved = _hauls(study, start, ply, better, study.game.mover(ply))
        if saved and haul.net + max(each.net for each in saved[-2:]) < min(2, haul.net):
            return None
    return _Gain(haul, tactic_in(study.boards[ply + 1], line[1:]) if haul.net >= 2 else None)


def _is_lost_anyway(study: Study, ply: int, reply: chess.Move, better: chess.Move) -> bool:
    """Whether the reply takes the same piece, as profitably, after the better move too."""
    played, instead = study.boards[ply + 1], study.boards[ply].copy(stack=False)
    instead.push(better)
    victim = captured(played, reply)
    if not victim or not instead.is_legal(reply) or captured(instead, reply) != victim:
        return False
    return exchange(instead, reply) >= exchange(played, reply) > 0


def _is_left(study: Study, ply: int, line: Line, better: Line) -> bool:
    """Whether the played line never gets what the better one takes back."""
    taken, left = _final(study, ply, better), _final(study, ply, line)
    is_later = any(each.to_square == better[0].to_square for each in line[::2])
    return taken is not None and left is not None and taken - left >= 2 and not is_later


def _losing(study: Study, ply: int, reply: chess.Move, lost: _Gain) -> Finding:
    after, haul = study.boards[ply + 1], lost.haul
    answer, victim = written(after, reply), captured(after, reply)
    if victim and victim != chess.PAWN and not haul.promotions:
        is_the_loss = haul.won[:1] == (victim,)
        # A queen taken for nothing is the story, even if an engine then wins some of it back.
        is_free = (is_the_loss and haul.net >= VALUES[victim] - 1) or (
            exchange(after, reply) == VALUES[chess.QUEEN] and haul.net >= VALUES[chess.ROOK]
        )
        if is_free and not captured(study.boards[ply], study.moves[ply]):
            does = f"leaves the {placed(after, reply.to_square)} to be taken by {answer}"
            return Finding(does, "hung piece")
        if is_the_loss:
            return Finding(f"loses {haul} to {answer}", "hung piece")
    if lost.tactic:
        return Finding(f"allows {answer}, which {lost}", "allowed tactic")
    if haul.promotions:
        return Finding(f"lets a pawn queen after {answer}", "lost material")
    return Finding(f"loses {haul} after {answer}", "lost material")
