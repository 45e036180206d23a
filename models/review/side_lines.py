"""The lines that explain a move. Each is played from the position before it."""

from typing import Literal

from models.review.commentary import SLIPS, MoveNote

LineKind = Literal["why", "better"]


def side_lines(note: MoveNote, played: str) -> dict[LineKind, tuple[str, ...]]:
    """The one for why starts with the move: a slip's refutation, or what a sound move achieves."""
    lines: dict[LineKind, tuple[str, ...]] = {}
    if note.label in SLIPS:
        lines = {"why": (played, *note.refutation), "better": note.better_line}
    elif note.sequel:
        lines = {"why": (played, *note.refutation)}
    elif note.gain:
        lines = {"why": note.gain.line}
    return {kind: line for kind, line in lines.items() if line not in ((), (played,))}
