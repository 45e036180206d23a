"""The moves that gave a game's ratings away."""

import chess

from models.report import Report
from workers.wording.moves import written
from workers.wording.review import move_text

_MOMENTS = 3
# A good move that more players than this find gives nothing away.
_OBVIOUS = 0.4
# A smaller shift in the model's guess is not worth a line.
_LEAST_SHIFT = 20


def giveaways(report: Report) -> list[str]:
    """The move that most moved the model's guess, the turning point, and the best find."""
    commentary = report.commentary
    told = {
        each.ply: move_text(report, each.ply)
        for each in (commentary.moments if commentary else ())
        if not (commentary and each.good and (commentary.moves[each.ply].chance or 0) > _OBVIOUS)
    }
    telling = sorted(report.telling_moves(), key=lambda t: -abs(t.points))
    shifts = {each.ply: each.points for each in telling if abs(each.points) >= _LEAST_SHIFT}
    candidates = [
        *list(shifts)[:1],
        *(ply for ply in shifts if ply in told),
        commentary.turning_point if commentary else None,
        commentary.highlight if commentary else None,
        *told,
        *shifts,
    ]
    chosen = [ply for ply in dict.fromkeys(candidates) if ply in told or ply in shifts]
    lines = []
    for ply in sorted(ply for ply in chosen[:_MOMENTS] if ply is not None):
        sentences = [told[ply]] if ply in told else []
        if points := shifts.get(ply):
            board = report.game.board(ply)
            side = chess.COLOR_NAMES[board.turn].title()
            move = written(board, chess.Move.from_uci(report.game.moves[ply]))
            sentences.append(
                f"{'It' if ply in told else move} "
                f"{'raised' if points > 0 else 'lowered'} the model's guess for {side} "
                f"by {abs(points)}."
            )
        lines.append(f"• {' '.join(sentences)}")
    return ["**What gave it away**", *lines] if lines else []
