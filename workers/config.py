"""What a scorer is built from."""

from dataclasses import dataclass, field
from pathlib import Path

from models.shipped import DEFAULT_MODEL


@dataclass(frozen=True)
class Budget:
    """The engine's nodes for a first look at each position, and its time for a whole game.

    Where a verdict is in doubt it looks again, each time with `deepening` times the nodes.
    `as_lichess` brings its evals to the size of Lichess's.
    """

    nodes: int = 2000
    seconds: float = 45
    deepening: int = 5
    as_lichess: bool = True


@dataclass(frozen=True)
class ScorerConfig:
    model: Path = DEFAULT_MODEL
    stockfish: str | None = None
    engines: int = 1
    budget: Budget = field(default_factory=Budget)
