"""All that one game says about one player, small enough to keep."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from games.game import Game
from models.accuracy.losses import Part
from models.practice.habits import Count, Habit, Lapse, Position
from models.practice.occasions import Occasion
from models.review.analysed_game import AnalysedGame
from models.review.choices import Choices
from models.review.commentary import MoveNote, PlayedLike
from models.tactics.facts import Fault

# How many rating points up "a little stronger" is.
STRONGER = 300
_LEAST_SHARE = 0.002


@dataclass(frozen=True, slots=True)
class Highlight:
    position: Position
    move: str
    note: MoveNote

    @property
    def merit(self) -> tuple[bool, bool, float]:
        label = self.note.label
        return label == "brilliant", label == "great", -(self.note.chance or 1)


@dataclass(frozen=True, slots=True)
class Showing:
    """`phases` are percentiles among players of that rating and speed.

    `lapses` are the mistakes and blunders. `theory_moves` is how many moves stayed in the book.
    """

    played_like: PlayedLike | None = None
    has_evals: bool = True
    phases: dict[Part, float] = field(default_factory=dict)
    counts: dict[Habit, Count] = field(default_factory=dict)
    lapses: tuple[Lapse, ...] = ()
    highlight: Highlight | None = None
    opening: str | None = None
    theory_moves: int = 0


def position_at(game: Game, ply: int) -> Position:
    start = max(ply - 1, 0)
    return Position(game.board(start).fen(), game.moves[start] if ply else None, game.chess960)


def lapses_of(
    game: AnalysedGame,
    faults: Mapping[int, Fault | None],
    occasions: Sequence[Occasion],
    own: Choices | None,
    stronger: Choices | None,
) -> tuple[Lapse, ...]:
    def shares(choices: Choices | None, ply: int) -> dict[str, float]:
        every = choices.of(ply) if choices else {}
        return {move: round(share, 3) for move, share in every.items() if share >= _LEAST_SHARE}

    def lapse(ply: int) -> Lapse:
        before, after = (round(each or 0, 1) for each in game.chances(ply))
        return Lapse(
            ply,
            position_at(game.game, ply),
            game.game.moves[ply],
            before,
            after,
            faults[ply],
            tuple(each.habit for each in occasions if ply in each.plies),
            shares(own, ply),
            shares(stronger, ply),
        )

    return tuple(map(lapse, faults))
