"""What can be shown on the board about a line or a mistake, as plain values. Moves are UCI."""

from dataclasses import dataclass
from typing import Literal, get_args

import chess

from models.tactics.material import worth

# Lichess's keys. Where a line has several, the earliest here is the simplest way to tell it.
Theme = Literal[
    "smotheredMate", "backRankMate", "hangingPiece", "fork", "skewer", "doubleCheck",
    "discoveredAttack", "pin", "trappedPiece", "capturingDefender", "deflection", "attraction",
    "intermezzo", "promotion",
]  # fmt: skip
THEMES: tuple[Theme, ...] = get_args(Theme)
Draw = Literal["stalemate", "repetition", "fifty moves", "dead position", "perpetual check"]
ChangeKind = Literal[
    "mate threat", "passed pawn", "traded down", "king opened", "king attacked", "king enters",
    "opposition", "castling lost", "pawns broken", "piece chased", "piece enters",
    "queens traded", "taken back", "bishop pair", "pawn break",
]  # fmt: skip
Loss = Literal["allowed mate", "hung piece", "allowed tactic", "lost material", "lost pawn"]
Miss = Literal[
    "missed mate", "missed tactic", "missed material", "missed recapture", "missed draw",
    "missed chance",
]  # fmt: skip
Cause = Draw | Loss | ChangeKind | Miss


@dataclass(frozen=True, slots=True)
class Placed:
    piece: chess.PieceType
    square: chess.Square


@dataclass(frozen=True, slots=True)
class Tactic:
    """`ply` is the index in the line of the move that makes the point, and `by` does the work.

    | theme | targets | square |
    | --- | --- | --- |
    | fork | the two attacked | |
    | pin, skewer | the piece in front, the piece behind | what a pinned piece fails to guard |
    | capturingDefender, deflection | the defender, and the piece in its care if any | its duty |
    | attraction | the piece lured, where it stood | where it is lured to |
    | promotion | the new piece | |
    | the others | the piece that suffers | |
    """

    theme: Theme
    ply: int
    by: Placed
    targets: tuple[Placed, ...]
    square: chess.Square | None = None


@dataclass(frozen=True, slots=True)
class Material:
    """What one side took and gave, dearest first and less the even trades."""

    won: tuple[chess.PieceType, ...] = ()
    lost: tuple[chess.PieceType, ...] = ()
    promoted: tuple[chess.PieceType, ...] = ()

    @property
    def net(self) -> int:
        """In pawns."""
        return worth(self.won) - worth(self.lost) + worth(self.promoted) - len(self.promoted)


@dataclass(frozen=True, slots=True)
class Change:
    """What the first `plies` of a line do that is no tactic, and the piece that it is about.

    In a refutation, no plies means that the mistake did it by itself.
    """

    kind: ChangeKind
    plies: int
    piece: Placed


@dataclass(frozen=True, slots=True)
class Explanation:
    """What a line achieves for the side that starts it. `line` stops where that is plain.

    The simplest tactic is first. `mate` counts moves, and a long mate's line stops short of it.
    """

    line: tuple[str, ...] = ()
    tactics: tuple[Tactic, ...] = ()
    material: Material | None = None
    mate: int | None = None
    draw: Draw | None = None
    change: Change | None = None

    @property
    def themes(self) -> tuple[Theme, ...]:
        return tuple(each.theme for each in self.tactics)


@dataclass(frozen=True, slots=True)
class Fault:
    """Why a move was wrong. Without a `cause`, the lines are all that can be shown."""

    cause: Cause | None
    refutation: Explanation
    better: Explanation

    @property
    def is_missed(self) -> bool:
        """Whether the cause is in the better line, rather than in the refutation."""
        return self.cause in get_args(Miss)

    @property
    def shown(self) -> Explanation:
        return self.better if self.is_missed else self.refutation

    @property
    def named_move(self) -> str | None:
        """The move that a sentence about the fault starts its line with."""
        return next(iter(self.shown.line), None)
