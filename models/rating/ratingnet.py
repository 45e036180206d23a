"""The input of RatingNet (arXiv 2409.11506): each board's piece planes, and the clock."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from models.blind import BlindGame
from models.board.replay import piece_boards
from models.rating.encoding import Columns, Encoded, Hideable
from models.tables import Tables


class RatingNetEncoder:
    """`ids` holds the twelve planes as one byte a rank; the network unpacks them."""

    version: ClassVar[int] = 1
    hideable: ClassVar[Mapping[Hideable, Columns]] = {"clocks": Columns([0])}

    def __init__(self, tables: Tables) -> None:
        """It needs no tables."""

    def encode(self, game: BlindGame) -> Encoded:
        ranks = piece_boards(game.moves).astype("<i8").view(np.uint8)
        minutes = np.nan_to_num(game.clocks)[:, None] / np.float32(60)
        return Encoded(minutes, ranks.astype(np.int64), np.zeros(0, np.float32))
