"""What the clocks say about a move. Electronic boards' clocks jump and stick, so not theirs."""

import math
from functools import cached_property

import chess

from games.game import Game
from models.blind import blind
from models.review.commentary import ClockFact

_HASTY_SECONDS = {"blitz": 1, "rapid": 2, "classical": 3}
_LAST_SECONDS = 10
# Below this many seconds on the clock, a quick move is a need and not haste.
_AMPLE_SECONDS = 90
# Everyone plays the first two moves at once.
_FIRST_THOUGHT = 4
# A long think takes this share of the time that the game began with.
_LONG_THINK = 0.2


class Clocks:
    def __init__(self, game: Game) -> None:
        self._game, control = game, game.time_control
        is_known = control and not control.daily and not game.over_the_board
        self._left = (game.clocks or ()) if is_known else ()

    def pressure(self, ply: int) -> ClockFact | None:
        """Whether the move was made in time trouble, or in haste with time to spare."""
        had = self._left[ply - 2] if self._left and ply >= _FIRST_THOUGHT else None
        if had is None:
            return None
        if had <= _LAST_SECONDS:
            return ClockFact("time trouble", ply, had)
        limit, spent = _HASTY_SECONDS.get(self._game.speed or ""), self._spent[ply]
        is_hasty = limit and had >= _AMPLE_SECONDS and spent <= limit
        return ClockFact("haste", ply, spent) if is_hasty else None

    def long_think(self, side: chess.Color, before: int) -> ClockFact | None:
        """That side's longest, if it took a good part of the whole game's time."""
        control = self._game.time_control
        if not (self._left and control):
            return None
        own = [ply for ply in range(before) if self._game.mover(ply) == side]
        timed = [ply for ply in own if not math.isnan(self._spent[ply])]
        longest = max(timed, key=self._spent.__getitem__, default=None)
        if longest is None or self._spent[longest] < max(
            _LONG_THINK * control.initial, _LAST_SECONDS
        ):
            return None
        return ClockFact("long think", longest, self._spent[longest])

    @cached_property
    def _spent(self) -> list[float]:
        spent: list[float] = blind(self._game, None).seconds_spent().tolist()
        return spent
