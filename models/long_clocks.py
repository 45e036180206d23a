"""Makes sense of tournament clocks, which come with no time control, jump at move 40 and stick."""

from dataclasses import replace

import numpy as np

from games.game import TimeControl
from models.blind import BlindGame

_LONG_SECONDS = 2400
_LARGEST_INCREMENT = 62
_USUAL_INCREMENTS = np.array([0, 2, 3, 5, 10, 15, 30, 60])


def with_steady_clocks(game: BlindGame) -> BlindGame:
    """Drops the readings that say nothing of thinking time, and infers a missing time control."""
    if not game.has_clocks or not (game.over_the_board or np.nanmax(game.clocks) > _LONG_SECONDS):
        return game
    clocks = game.clocks.copy()
    rises = clocks[2:] - clocks[:-2]
    ordinary = np.sort(rises[rises <= _LARGEST_INCREMENT])
    if game.over_the_board:
        clocks[2:][(rises > _LARGEST_INCREMENT) | (rises == 0)] = np.nan
    if np.count_nonzero(~np.isnan(clocks)) < len(clocks) / 2:
        return game.without_clocks()
    # An instant move gains nearly the whole increment.
    gained = max(ordinary[-2], 0) if len(ordinary) > 1 else 0
    increment = _USUAL_INCREMENTS[np.searchsorted(_USUAL_INCREMENTS, min(gained - 2, 60))]
    first = float(clocks[~np.isnan(clocks)][:2].max())
    inferred = TimeControl(max(round(first / 300) * 300, 60), float(increment))
    return replace(game, clocks=clocks, time_control=game.time_control or inferred)
