"""What goes with a line that is played on the board."""

from bot.features.analysis.rules import Verdict, without_better
from models.review.commentary import MARKS
from workers.pictures import LinePicture
from workers.wording.moves import note_text, written
from workers.wording.tactics import achievement, written_line


def text(verdict: Verdict, *, is_better: bool) -> str:
    board, note = verdict.game.board(verdict.ply), verdict.note
    line = verdict.line(is_better=is_better)
    if not is_better:
        # The better move has a button of its own, and the member may want to find it first.
        is_told = not verdict.was_played or not note.fault or note.fault.is_missed
        sentence = note_text(board, verdict.move, note if is_told else without_better(note))
    elif gain := note.fault and achievement(board, note.fault.better):
        sentence = f"{written(board, line[0])} {gain}."
    else:
        sentence = f"{written(board, line[0])} is better than {written(board, verdict.move)}."
    lines = [f"**{_heading(verdict, is_better)}**", sentence]
    return "\n".join([*lines, f"The line: {written_line(board, line)}"] if line[1:] else lines)


def picture_of(verdict: Verdict, played: int | None, is_better: bool, flipped: bool) -> LinePicture:
    note = verdict.note
    return LinePicture(
        verdict.game,
        verdict.ply,
        verdict.line(is_better=is_better),
        _heading(verdict, is_better),
        None if is_better else note.label,
        played,
        flipped,
    )


def alt_text(shown: LinePicture) -> str:
    line = written_line(shown.game.board(shown.ply), shown.line[: shown.played])
    return f"The board plays {line}." if shown.is_animated else f"The board after {line}."


def _heading(verdict: Verdict, is_better: bool) -> str:
    move, label = written(verdict.game.board(verdict.ply), verdict.move), verdict.note.label
    if is_better:
        return f"Instead of {move}"
    return f"{'After' if verdict.was_played else 'Your'} {move}{MARKS.get(label, '')}"
