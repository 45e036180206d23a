"""What each move cost in expected score, and a game's loss from its moves' losses."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import chess

from games.game import Eval, Game
from models.accuracy.phases import Phases

Part = Literal["game", "opening", "middlegame", "endgame"]
PARTS: tuple[Part, ...] = ("game", "opening", "middlegame", "endgame")
LEAST_MOVES = 3
_MATE_CENTIPAWNS = 100_000
# In expected score: how near one half is a plain draw, what swing is noise, and what counts fully.
_DRAWN, _DEAD_SWING, _LIVE_SWING = 0.03, 0.02, 0.06
_PLIES_BACK = 2


@dataclass(frozen=True, slots=True)
class MoveLoss:
    """`stake`, from 0 to 1, is how much depended on the move."""

    ply: int
    loss: float
    stake: float


def expected_score(centipawns: float) -> float:
    """Between grandmasters at classical chess, by jk182's fit."""
    return 0.5 + math.atan(0.007851 * centipawns) / math.pi


def move_losses(game: Game, evals: Sequence[Eval | None], color: chess.Color) -> list[MoveLoss]:
    """`evals` are the start's, then one per ply. Moves without one on each side are left out."""
    sign = 1 if color == chess.WHITE else -1
    scores = [
        expected_score(sign * each.centipawns(_MATE_CENTIPAWNS)) if each else None for each in evals
    ]
    moves = []
    for ply in range(0 if game.mover(0) == color else 1, len(scores) - 1, 2):
        before, after = scores[ply], scores[ply + 1]
        if before is None or after is None:
            continue
        recent = [_edge(each) for each in scores[max(0, ply - _PLIES_BACK) : ply + 2] if each]
        live = (max(recent) - min(recent) - _DEAD_SWING) / (_LIVE_SWING - _DEAD_SWING)
        undecided = max(4 * score * (1 - score) for score in (before, after))
        moves.append(MoveLoss(ply, max(0, before - after), min(1, max(0, live)) * undecided))
    return moves


def _edge(score: float) -> float:
    """How far a score lies outside the drawn band."""
    return score - min(max(score, 0.5 - _DRAWN), 0.5 + _DRAWN)


def by_part(moves: Sequence[MoveLoss], phases: Phases) -> dict[Part, list[MoveLoss]]:
    """Only the parts with enough moves to judge."""
    parts: dict[Part, list[MoveLoss]] = {part: [] for part in PARTS}
    for move in moves:
        parts["game"].append(move)
        parts[PARTS[1 + phases.of(move.ply)]].append(move)
    return {part: own for part, own in parts.items() if len(own) >= LEAST_MOVES}


def mean_loss(moves: Sequence[MoveLoss], power: float = 1) -> float:
    """The generalised mean. A power above 1 punishes a big mistake more than several small."""
    return math.pow(sum(math.pow(move.loss, power) for move in moves) / len(moves), 1 / power)


def weighted_loss(moves: Sequence[MoveLoss]) -> float:
    """The mean by stake, so that dead and decided positions do not water mistakes down."""
    stakes = sum(move.stake for move in moves)
    return sum(move.stake * move.loss for move in moves) / max(stakes, LEAST_MOVES)
