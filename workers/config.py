"""What a scorer is built from."""

from dataclasses import dataclass, field
from pathlib import Path

from models.shipped import DEFAULT_MODEL


@dataclass(frozen=True)
class Budget:
    """The engine's nodes for each position, and its time for a whole game."""

    nodes: int = 5000
    seconds: float = 45


@dataclass(frozen=True)
class ScorerConfig:
    model: Path = DEFAULT_MODEL
    stockfish: str | None = None
    engines: int = 1
    budget: Budget = field(default_factory=Budget)
