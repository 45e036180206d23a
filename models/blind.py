"""All that an encoder may see of a game: no names, ratings, titles or ids."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import chess
import numpy as np
from numpy.typing import NDArray

from games.game import Ending, Eval, Game, Result, Site, Speed, TimeControl, went_berserk
from models.scales import Scale

MATE_CENTIPAWNS = 2000
# Turns a packed move into the same move as the other side sees it.
MIRROR_MOVE = 56 | 56 << 6
Floats = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class BlindGame:
    """One array entry per ply, NaN where unknown. Evals are centipawns from White's side.

    Moves are packed as seen from the side that starts.
    """

    moves: NDArray[np.int64]
    clocks: Floats
    evals: Floats
    result: Result
    ending: Ending
    time_control: TimeControl | None
    site: Site
    year: int | None
    over_the_board: bool = False
    start_fen: str | None = None

    @property
    def white_starts(self) -> bool:
        return self.start_fen is None or self.start_fen.split()[1] == "w"

    def start(self) -> chess.Board:
        return chess.Board(self.start_fen or chess.STARTING_FEN)

    @property
    def has_clocks(self) -> bool:
        return not np.isnan(self.clocks).all()

    @property
    def has_evals(self) -> bool:
        return not np.isnan(self.evals).all()

    @property
    def scale(self) -> Scale:
        return "fide" if self.over_the_board else self.site

    @property
    def speed(self) -> Speed | None:
        if self.time_control:
            return self.time_control.speed
        return "classical" if self.over_the_board else None

    def without_clocks(self) -> "BlindGame":
        return replace(self, clocks=np.full_like(self.clocks, np.nan))

    def without_evals(self) -> "BlindGame":
        return replace(self, evals=np.full_like(self.evals, np.nan))

    def seconds_spent(self) -> Floats:
        """Thinking time per ply. First moves count as free; a gift of time counts as none."""
        increments = np.full(len(self.moves), self.increment, np.float32)
        for side in (0, 1):
            if self.went_berserk(side):
                increments[side::2] = 0
        spent = self.clocks * 0
        spent[2:] = np.maximum(self.clocks[:-2] + increments[2:] - self.clocks[2:], 0)
        return spent

    @property
    def increment(self) -> float:
        if self.time_control:
            return self.time_control.increment
        # With no tag, the usual largest rise of a clock gives the increment away.
        rises = np.nan_to_num(self.clocks[2:] - self.clocks[:-2])
        return max(0.0, float(np.ceil(np.sort(rises)[-2]))) if len(rises) > 1 else 0.0

    def went_berserk(self, side: int) -> bool:
        return went_berserk(self.site, self.time_control, float(self.clocks[side]))


def blind(
    game: Game, evals: Sequence[Eval | None] | None, moves: NDArray[np.int64] | None = None
) -> BlindGame:
    """`evals` are on today's scale. `moves` spares packing them again."""
    unknown = [None] * len(game.moves)
    daily = game.speed == "correspondence"
    clocks = np.array(unknown if daily or not game.clocks else game.clocks, np.float32)
    if game.site != "chesscom":
        # Lichess's API has centiseconds, but its dumps, and so the model, have whole seconds.
        clocks = np.floor(clocks + 0.5)
    centipawns = [
        each.centipawns(MATE_CENTIPAWNS) if each and each.mate != 0 else None
        for each in evals or unknown
    ]
    return BlindGame(
        moves=_pack(game) if moves is None else moves,
        clocks=clocks,
        evals=np.array(centipawns, np.float32),
        result=game.result,
        ending=game.ending,
        time_control=game.time_control,
        site=game.site or "lichess",
        year=game.played_on.year if game.played_on and game.site else None,
        over_the_board=game.over_the_board,
        start_fen=game.start_fen,
    )


def _pack(game: Game) -> NDArray[np.int64]:
    moves = map(chess.Move.from_uci, game.moves)
    packed = [
        move.from_square | move.to_square << 6 | (move.promotion or 0) << 12 for move in moves
    ]
    return np.array(packed, np.int64) ^ (0 if game.white_starts else MIRROR_MOVE)
