"""The ways of going wrong that are counted, and one mistake as an example of them."""

from dataclasses import dataclass, field
from typing import Literal, get_args

import chess

from models.tactics.facts import Explanation, Fault, Theme

Motif = Literal[
    "hanging piece", "fork", "pin", "skewer", "discovered attack", "trapped piece", "combination",
    "mate",
]  # fmt: skip
MOTIFS: tuple[Motif, ...] = get_args(Motif)
Allowed = Literal[
    "allowed hanging piece", "allowed fork", "allowed pin", "allowed skewer",
    "allowed discovered attack", "allowed trapped piece", "allowed combination", "allowed mate",
]  # fmt: skip
Missed = Literal[
    "missed hanging piece", "missed fork", "missed pin", "missed skewer",
    "missed discovered attack", "missed trapped piece", "missed combination", "missed mate",
]  # fmt: skip
Phase = Literal["opening", "middlegame", "endgame"]
OfAGame = Literal[
    "time trouble", "lost on time", "converting", "defending", "as White", "as Black",
    "after theory",
]  # fmt: skip
Habit = Allowed | Missed | Phase | Literal["haste"] | OfAGame
ALLOWED: dict[Motif, Allowed] = dict(zip(MOTIFS, get_args(Allowed), strict=True))
MISSED: dict[Motif, Missed] = dict(zip(MOTIFS, get_args(Missed), strict=True))
PHASES: tuple[Phase, ...] = get_args(Phase)
GAME_HABITS: tuple[OfAGame, ...] = get_args(OfAGame)
HABITS: tuple[Habit, ...] = (*ALLOWED.values(), *MISSED.values(), *PHASES, "haste", *GAME_HABITS)
# The rarer themes are counted together, since twenty games hold too few of each.
_MOTIF_OF: dict[Theme, Motif] = {
    "hangingPiece": "hanging piece",
    "fork": "fork",
    "pin": "pin",
    "skewer": "skewer",
    "discoveredAttack": "discovered attack",
    "doubleCheck": "discovered attack",
    "trappedPiece": "trapped piece",
    "capturingDefender": "combination",
    "deflection": "combination",
    "attraction": "combination",
    "intermezzo": "combination",
}
_SHORT_MATE = 3


@dataclass(frozen=True, slots=True)
class Position:
    """Where a player had to move: `fen` and then the opponent's `last` move, if there was one."""

    fen: str
    last: str | None = None
    chess960: bool = False

    def board(self) -> chess.Board:
        board = chess.Board(self.fen, chess960=self.chess960)
        if self.last:
            board.push_uci(self.last)
        return board


@dataclass(frozen=True, slots=True)
class Lapse:
    """One fault in one game. `before` and `after` are the mover's winning chances out of 100.

    `shares` is how often players of the mover's level choose each move that has any following,
    and `stronger_shares` the same for players a little stronger.
    """

    ply: int
    position: Position
    played: str
    before: float
    after: float
    fault: Fault | None = None
    habits: tuple[Habit, ...] = ()
    shares: dict[str, float] = field(default_factory=dict)
    stronger_shares: dict[str, float] = field(default_factory=dict)

    @property
    def cost(self) -> float:
        return self.before - self.after


@dataclass(frozen=True, slots=True)
class Count:
    """Of so many `occasions`, how often it happened, and how often it would at that level."""

    occasions: int = 0
    seen: int = 0
    expected: float = 0

    def __add__(self, other: "Count") -> "Count":
        return Count(
            self.occasions + other.occasions, self.seen + other.seen, self.expected + other.expected
        )


def motif_of(line: Explanation) -> Motif | None:
    """The one that a sentence about the line would name."""
    if line.mate and line.mate <= _SHORT_MATE:
        return "mate"
    return next((_MOTIF_OF[each] for each in line.themes if each in _MOTIF_OF), None)
