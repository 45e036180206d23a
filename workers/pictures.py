"""Pictures, described as values that can be sent to a worker."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from games.game import Game
from models.practice.habits import Position
from models.rating.ratings import Estimate
from models.report import Report
from models.review.commentary import Label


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
class LinePicture:
    """Moves in place of the game's from `ply`: after so many are `played`, or else animated.

    `label` is the verdict on the first.
    """

    game: Game
    ply: int
    line: tuple[str, ...]
    heading: str
    label: Label | None = None
    played: int | None = None
    flipped: bool = False
    kind: Literal["line"] = "line"

    @property
    def is_animated(self) -> bool:
        return self.played is None and len(self.line) > 1


@dataclass(frozen=True)
class BoardView:
    """The board after `moves` from a position, from its mover's side, with red and green arrows."""

    position: Position
    moves: tuple[str, ...] = ()
    bad: str | None = None
    good: str | None = None


@dataclass(frozen=True)
class DrillPicture:
    view: BoardView
    heading: str
    corner: str = ""
    kind: Literal["drill"] = "drill"


@dataclass(frozen=True)
class Lesson:
    title: str
    figures: str
    text: str
    view: BoardView | None


@dataclass(frozen=True)
class ProgressPicture:
    """`played` and `listed` have a rating for each game, oldest first."""

    name: str
    scale: str
    level: Estimate
    lessons: Sequence[Lesson]
    played: Sequence[int | None]
    listed: Sequence[int | None]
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
    is_placed: bool = True


@dataclass(frozen=True)
class TablePicture:
    """A ranking with up to four figures to a row, of which the last is the one that ranks."""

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
    | LinePicture
    | DrillPicture
    | ProgressPicture
    | RevealPicture
    | TablePicture
    | PodiumPicture,
    Field(discriminator="kind"),
]
