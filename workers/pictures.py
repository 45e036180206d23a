"""Pictures, described as values that can be sent to a worker."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from games.game import Game
from models.review.progress import Progress
from workers.report import Report


@dataclass(frozen=True)
class ReplayPicture:
    game: Game
    milliseconds_a_ply: int = 1000
    kind: Literal["replay"] = "replay"


@dataclass(frozen=True)
class CardPicture:
    report: Report
    flipped: bool = False
    kind: Literal["card"] = "card"


@dataclass(frozen=True)
class AccuracyPicture:
    report: Report
    kind: Literal["accuracy"] = "accuracy"


@dataclass(frozen=True)
class StepPicture:
    """One move of a report that has a commentary."""

    report: Report
    ply: int
    flipped: bool = False
    kind: Literal["step"] = "step"


@dataclass(frozen=True)
class ProgressPicture:
    name: str
    scale: str
    progress: Progress
    kind: Literal["progress"] = "progress"


@dataclass(frozen=True)
class Placing:
    name: str
    guess: int
    points: int


@dataclass(frozen=True)
class Entrant:
    name: str
    guess: int | None


@dataclass(frozen=True)
class RevealPicture:
    """With one or two `entrants` there is no crowd: it shows them, and the `verdict` on them."""

    title: str
    scale: str
    answer: int
    model: int
    median: int | None
    guesses: Sequence[int]
    closest: Sequence[Placing]
    entrants: Sequence[Entrant] = ()
    verdict: str = ""
    kind: Literal["reveal"] = "reveal"


@dataclass(frozen=True)
class TableRow:
    rank: int
    name: str
    figures: Sequence[str]
    is_own: bool = False
    is_model: bool = False


@dataclass(frozen=True)
class TablePicture:
    """A ranking with four figures to a row, of which the last is the one that ranks."""

    title: str
    corner: str
    headings: Sequence[str]
    rows: Sequence[TableRow]
    note: str
    footer: str
    kind: Literal["leaderboard"] = "leaderboard"


@dataclass(frozen=True)
class PodiumStep:
    name: str
    points: int
    detail: str


@dataclass(frozen=True)
class PodiumPicture:
    title: str
    subtitle: str
    steps: Sequence[PodiumStep]
    lines: Sequence[str]
    kind: Literal["podium"] = "podium"


Picture = Annotated[
    ReplayPicture
    | CardPicture
    | AccuracyPicture
    | StepPicture
    | ProgressPicture
    | RevealPicture
    | TablePicture
    | PodiumPicture,
    Field(discriminator="kind"),
]


def draw(picture: Picture) -> bytes:
    # Loaded late, so that reading a job's message does not wait for the image libraries.
    from workers.drawing.accuracy import draw_accuracy
    from workers.drawing.card import draw_card
    from workers.drawing.progress import draw_progress
    from workers.drawing.replay import draw_replay
    from workers.drawing.reveal import draw_reveal
    from workers.drawing.standings import draw_podium, draw_table
    from workers.drawing.step import draw_step

    match picture:
        case ReplayPicture():
            return draw_replay(picture.game, picture.milliseconds_a_ply)
        case CardPicture():
            return draw_card(picture.report, flipped=picture.flipped)
        case AccuracyPicture():
            return draw_accuracy(picture.report)
        case StepPicture():
            return draw_step(picture.report, picture.ply, flipped=picture.flipped)
        case ProgressPicture():
            return draw_progress(picture.name, picture.scale, picture.progress)
        case RevealPicture():
            return draw_reveal(picture)
        case TablePicture():
            return draw_table(picture)
        case PodiumPicture():
            return draw_podium(picture)
