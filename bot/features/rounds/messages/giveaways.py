"""The moves that gave a game's ratings away."""

from models.report import Report
from workers.wording.moves import side_name
from workers.wording.review import move_text

_MOMENTS = 3
# A good move that more players than this find gives nothing away.
_OBVIOUS = 0.4
# A smaller shift in the model's guess is not worth a line.
_LEAST_SHIFT = 20


def giveaways(report: Report) -> list[str]:
    """Of the review's moments, first those that moved the model's guess. There may be none."""
    commentary = report.commentary
    told = {
        each.ply: move_text(report, each.ply)
        for each in (commentary.moments if commentary else ())
        if not (commentary and each.good and (commentary.moves[each.ply].chance or 0) > _OBVIOUS)
    }
    telling = sorted(report.telling_moves(), key=lambda t: -abs(t.points))
    shifts = {each.ply: each.points for each in telling if abs(each.points) >= _LEAST_SHIFT}
    candidates = [
        *shifts,
        commentary.turning_point if commentary else None,
        commentary.highlight if commentary else None,
        *told,
    ]
    # A move that shifted the guess for no reason that can be given teaches nothing.
    chosen = [ply for ply in dict.fromkeys(candidates) if ply is not None and told.get(ply)]
    lines = []
    for ply in sorted(chosen[:_MOMENTS]):
        line = f"• {told[ply]}"
        if points := shifts.get(ply):
            way, side = "raised" if points > 0 else "lowered", side_name(report.game.mover(ply))
            line += f" It {way} the model's guess for {side} by {abs(points)}."
        lines.append(line)
    return ["**What gave it away**", *lines] if lines else []
