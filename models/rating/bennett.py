"""The 17 numbers a ply of Bennett (2022), section 4.1. Unknown evals and times are zero."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from models.blind import BlindGame
from models.board.position import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK
from models.board.replay import move_facts
from models.rating.encoding import RESULT_SIGNS, Columns, Encoded, Hideable
from models.tables import Tables


class BennettEncoder:
    version: ClassVar[int] = 1
    hideable: ClassVar[Mapping[Hideable, Columns]] = {
        "evals": Columns([0]),
        "clocks": Columns([1]),
    }

    def __init__(self, tables: Tables) -> None:
        """It needs no tables."""

    def encode(self, game: BlindGame) -> Encoded:
        piece, victim, check, _ = move_facts(game.moves).T
        origin, target = game.moves & 63, game.moves >> 6 & 63
        plies = len(game.moves)
        columns = [
            np.nan_to_num(game.evals) / 100,
            np.nan_to_num(game.seconds_spent()),
            check,
            victim > 0,
            (piece == KING) & (target - origin == 2),
            (piece == KING) & (origin - target == 2),
            game.moves >> 12 > 0,
            *(piece == kind for kind in (KING, QUEEN, ROOK, BISHOP, KNIGHT, PAWN)),
            target % 8 + 1,
            target // 8 + 1,
            np.full(plies, game.ending == "time"),
            np.full(plies, RESULT_SIGNS.get(game.result, 0)),
        ]
        return Encoded(
            np.array(columns, np.float32).T.copy(),
            np.zeros((plies, 0), np.int64),
            np.zeros(0, np.float32),
        )
