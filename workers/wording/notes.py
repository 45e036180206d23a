"""What a reader should know before trusting a report, in words."""

from collections.abc import Iterable

from models.rating.ratings import MIN_PLIES
from models.report import Note, Report
from models.scales import FIDE_FLOOR

FLOOR_NOTE = (
    f"FIDE ratings start at {FIDE_FLOOR}, and all weaker play shows as that, "
    "so another scale says more here."
)
_NOTES: dict[Note, str] = {
    "chess960": "No rating: the model has not learnt Chess960.",
    "set-up position": "No rating: the game starts from a set-up position.",
    "too few moves": f"No rating: that takes at least {MIN_PLIES // 2} moves by each side.",
    "untrained over the board": (
        "The model was not trained on over-the-board games, so trust it less."
    ),
    "fast over the board": (
        "Over the board, the model knows only classical games, so trust it less."
    ),
    "untrained speed": "The model was not trained on {speed} games, so trust it less.",
    "classical": "The model was trained on few classical games, so trust it less.",
    "bot played": "The model was trained on people, and a bot account played here.",
    "engine failed": "The engine failed, so accuracy is {left}.",
    "engine out of time": "The engine ran out of time, so accuracy is rough.",
    "review unfinished": "The engine did not finish, so the review names fewer better moves.",
    "some evals": "Accuracy covers only the moves that came with evals.",
    "no evals": "Accuracy needs an engine, or a game that carries its evals.",
    "at the floor": FLOOR_NOTE,
}


def notes_text(report: Report, notes: Iterable[Note] | None = None) -> list[str]:
    """What the reader of its PGN remarked, then those `notes`, or else all of the report's."""
    left = "partial" if report.accuracy else "missing"
    chosen = report.notes if notes is None else notes
    worded = (_NOTES[each].format(speed=report.game.speed, left=left) for each in chosen)
    return [*report.game.notes, *worded]
