"""What every encoder gives. Training and serving share the encoders."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from models.blind import BlindGame
from models.tables import Tables

if TYPE_CHECKING:
    from models.moves.forecast import Forecast

Floats = NDArray[np.float32]
Hideable = Literal["clocks", "evals", "time_control", "result"]
RESULT_SIGNS = {"1-0": 1, "0-1": -1}


@dataclass(frozen=True, slots=True)
class Encoded:
    """Numbers and categories for each ply, and numbers for the whole game.

    An encoder that runs a move model hands on its `forecast`.
    """

    plies: Floats
    ids: NDArray[np.int64]
    game: Floats
    forecast: "Forecast | None" = None


class Columns(NamedTuple):
    plies: Sequence[int] = ()
    game: Sequence[int] = ()


class Encoder(Protocol):
    """`version` rises with any change to the output. A model file names the one it needs."""

    version: ClassVar[int]
    # The columns that are zero when a game lacks that part.
    hideable: ClassVar[Mapping[Hideable, Columns]]

    def __init__(self, tables: Tables) -> None: ...

    def encode(self, game: BlindGame) -> Encoded: ...


def span(columns: slice) -> list[int]:
    return list(range(columns.start, columns.stop))


def hide(encoder: Encoder, encoded: Encoded, *parts: Hideable) -> Encoded:
    plies, game = encoded.plies.copy(), encoded.game.copy()
    for part in parts:
        columns = encoder.hideable.get(part, Columns())
        plies[:, list(columns.plies)] = game[list(columns.game)] = 0
    return replace(encoded, plies=plies, game=game)
