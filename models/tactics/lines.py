"""What a line of best play achieves, claimed only as far as its eval agrees."""

from collections.abc import Sequence
from dataclasses import replace

import chess

from games.game import Eval
from models.tactics.changes import changes_in, mate_in_one, mate_threat
from models.tactics.draws import forced_draw
from models.tactics.facts import Explanation
from models.tactics.gains import is_threatened, lasting_gain, played_out
from models.tactics.material import lead
from models.tactics.play import Play
from models.tactics.themes import tactics_in

# In plies: the longest mate that is played to its end, and a line that has no plain point.
_LONGEST_MATE, _POINTLESS = 11, 4
_MATE_CENTIPAWNS = 2000
# In centipawns.
LEVEL, _WORSE = 15, -100


def explain_line(
    board: chess.Board, line: Sequence[chess.Move], verdict: Eval | None
) -> Explanation:
    """For the side to move. The board's move stack tells recaptures and repetitions."""
    found = read_line(board, line, verdict)
    if found.material and verdict:
        # What only pays for a lost position is no win to speak of.
        hoped = 100 * lead(board, board.turn) + 50 * found.material.net
        if centipawns(verdict, board.turn) < min(_WORSE, hoped):
            return bare(board, line)
    return found


def read_line(board: chess.Board, line: Sequence[chess.Move], verdict: Eval | None) -> Explanation:
    """As `explain_line`, but the caller must see that the evals bear out a gain of material."""
    play = Play.of(board, line)
    if not play.moves:
        return Explanation()
    if mate := _mate(play, verdict):
        return mate
    is_level = verdict is not None and abs(centipawns(verdict, board.turn)) <= LEVEL
    if is_level and (draw := forced_draw(board, play.moves)):
        return Explanation(play.line[: draw[1]], draw=draw[0])
    whole = played_out(play)
    if (gain := lasting_gain(whole)) and gain.plies <= len(play.moves) + 1:
        shown = whole.cut(gain.plies)
        if (tactics := tactics_in(shown)) or is_threatened(shown):
            return Explanation(shown.line, tactics, gain.material, change=mate_threat(shown))
    change = next(changes_in(play), None)
    return replace(bare(board, line, change.plies if change else 0), change=change)


def bare(board: chess.Board, line: Sequence[chess.Move], least: int = 0) -> Explanation:
    """The start of a line and no claim about it. It does not stop amid captures or checks."""
    play, plies = Play.of(board, line), max(least, _POINTLESS - 1)
    while plies < min(len(play.moves), _LONGEST_MATE) and _is_forcing(play, plies):
        plies += 1
    return Explanation(play.line[:plies])


def _is_forcing(play: Play, ply: int) -> bool:
    is_own_check = ply % 2 == 0 and play.checks(ply)
    is_reply = play.boards[ply].is_check() and ply + 1 < len(play.moves) and play.victim(ply + 1)
    return bool(play.victim(ply) or play.moves[ply].promotion or is_own_check or is_reply)


def centipawns(verdict: Eval, side: chess.Color) -> int:
    return verdict.centipawns(_MATE_CENTIPAWNS) * (1 if side else -1)


def mate_for(verdict: Eval | None, side: chess.Color) -> int | None:
    """In how many moves that side mates."""
    moves = verdict.mate * (1 if side else -1) if verdict and verdict.mate else 0
    return moves if moves > 0 else None


def _mate(play: Play, verdict: Eval | None) -> Explanation | None:
    moves = mate_for(verdict, play.side)
    if moves and len(play.moves) == 2 * moves - 2 and (last := mate_in_one(play.end)):
        play = play.then(last)
    is_mate = play.end.is_checkmate() and play.end.turn != play.side
    # Without an eval to vouch for it, the mate that ends a long line may be the defender's fault.
    if is_mate and (moves or verdict is None or len(play.moves) == 1):
        moves = (len(play.moves) + 1) // 2
        if len(play.moves) <= _LONGEST_MATE:
            return Explanation(play.line, tactics_in(play), mate=moves)
    if not moves:
        return None
    whole = played_out(play)
    if gain := lasting_gain(whole):
        shown = whole.cut(gain.plies)
        return Explanation(shown.line, tactics_in(shown), gain.material, moves)
    return Explanation(play.line[:_LONGEST_MATE], mate=moves)
