"""What every encoder gives. Training and serving share the encoders."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from models.rating.blind import BlindGame

Floats = NDArray[np.float32]
Tables = Mapping[str, NDArray[Any]]
Hideable = Literal["clocks", "evals", "time_control", "result"]
RESULT_SIGNS = {"1-0": 1, "0-1": -1}


@dataclass(frozen=True, slots=True)
class Encoded:
    """Numbers and categories for each ply, and numbers for the whole game."""

    plies: Floats
    ids: NDArray[np.int64]
    game: Floats


class Encoder(Protocol):
    """`version` rises with any change to the output, so that older models are refused."""

    version: ClassVar[int]
    # The ply and game columns that are zero when a game lacks that part.
    hideable: ClassVar[Mapping[Hideable, tuple[slice, slice]]]

    def __init__(self, tables: Tables) -> None: ...

    def encode(self, game: BlindGame) -> Encoded: ...


def hide(encoder: Encoder, encoded: Encoded, *parts: Hideable) -> Encoded:
    plies, game = encoded.plies.copy(), encoded.game.copy()
    for part in parts:
        ply_columns, game_columns = encoder.hideable.get(part, (slice(0), slice(0)))
        plies[:, ply_columns] = game[game_columns] = 0
    return Encoded(plies, encoded.ids, game)
