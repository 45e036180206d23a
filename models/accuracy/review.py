"""One side's accuracy by distribution, for the game and its phases, and its worst moves."""

from collections.abc import Sequence
from dataclasses import dataclass

import chess

from games.game import Game
from models.accuracy.lichess import scored_evals
from models.accuracy.losses import Part, by_part, move_losses
from models.accuracy.percentiles import POST_POWERS, Peers, Percentiles, percentiles, shipped_tables
from models.accuracy.phases import Phases

_WORST_MOVES = 3
_LEAST_SLIP = 0.05


@dataclass(frozen=True, slots=True)
class Slip:
    """`loss` is in points of expected score out of 100."""

    ply: int
    loss: int


@dataclass(frozen=True, slots=True)
class Review:
    peers: Peers | None
    parts: dict[Part, Percentiles]
    slips: tuple[Slip, ...]

    @property
    def peer_percentile(self) -> float | None:
        return self.parts["game"].peer if self.parts else None


def review(
    game: Game, phases: Phases, color: chess.Color, peers: Peers | None, power: float = 1
) -> Review:
    """`game` has its evals on today's scale."""
    moves = move_losses(game, scored_evals(game), color)
    powers: Sequence[float] = sorted({*POST_POWERS, power})
    best = game.best_moves or (None,) * len(game.moves)
    slips = [
        move
        for move in moves
        if move.loss >= _LEAST_SLIP and best[move.ply] != game.moves[move.ply]
    ]
    slips.sort(key=lambda move: -move.loss)
    return Review(
        peers,
        {
            part: percentiles(shipped_tables(), own, part, peers, powers)
            for part, own in by_part(moves, phases).items()
        },
        tuple(Slip(move.ply, round(100 * move.loss)) for move in slips[:_WORST_MOVES]),
    )
