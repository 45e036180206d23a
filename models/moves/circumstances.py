"""What a player knows besides the board: the site, the pace and the clocks."""

import numpy as np
from numpy.typing import NDArray

from models.blind import BlindGame
from models.board.set_up import plies_before
from models.scales import convert

Floats = NDArray[np.float32]
# The network is asked at these levels, which are Lichess ratings at the game's speed.
LEVELS = np.arange(600, 3001, 400, dtype=np.float32)
# Columns: the ply, then the setting, then the clocks. Zeros mean unknown.
SETTING, CLOCKS = slice(2, 9), slice(9, 19)
COLUMNS = CLOCKS.stop
# A move's time falls in one bin more than there are edges.
TIME_EDGES = np.array(
    [0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 7.5, 9.5, 13.5, 19.5, 29.5, 44.5, 70, 120, 240, 480, 960],
    np.float32,
)
TYPICAL_SECONDS = np.array([0.2, *np.sqrt(TIME_EDGES[:-1] * TIME_EDGES[1:]), 1400], np.float32)
UNTIMED = -1


def level_of(rating: float, game: BlindGame) -> int:
    return convert(rating, game.scale, "lichess", game.speed)


def circumstances(game: BlindGame) -> Floats:
    """A row for each ply. Nothing in it comes from that move or a later one."""
    ply = np.arange(len(game.moves)) + (plies_before(game.start()) if game.start_fen else 0)
    columns = np.zeros((len(ply), COLUMNS), np.float32)
    columns[:, 0], columns[:, 1] = np.log1p(ply) - 3, np.exp(-ply / 8)
    control = game.time_control
    initial = 7200 if control is None or control.daily else min(max(control.initial, 15), 7200)
    increment = min(control.increment, 30) if control else 0
    is_online_lichess = game.scale == "lichess"
    columns[:, SETTING] = (
        is_online_lichess,
        game.scale == "chesscom",
        game.over_the_board,
        np.clip((2026 - game.year) / 4, 0, 1) if game.year and is_online_lichess else 0,
        control is not None,
        np.log((initial + 40 * increment) / 240) if control else 0,
        np.log1p(increment),
    )
    if game.has_clocks:
        left, theirs = _earlier(game.clocks, 2), _earlier(game.clocks, 1)
        spent = game.seconds_spent()
        their_spent, own_spent = _earlier(spent, 1), _earlier(spent, 2)
        known = ~np.isnan(left + theirs + their_spent + own_spent)
        clocks = [
            known,
            np.log1p(left) - 4.5,
            np.exp(-left / 8),
            np.exp(-left / 40),
            np.minimum(left / initial, 2) * 2 - 1,
            np.log((left + 5) / (theirs + 5)),
            np.log1p(their_spent) - 1,
            np.exp(-2 * their_spent),
            np.log1p(own_spent) - 1,
            np.exp(-2 * own_spent),
        ]
        columns[known, CLOCKS] = np.array(clocks, np.float32).T[known]
    return columns


def time_bins(game: BlindGame) -> NDArray[np.int64]:
    """`UNTIMED` where the time is unknown, and for first moves, which are free."""
    spent = game.seconds_spent()
    bins = np.where(np.isnan(spent), UNTIMED, np.searchsorted(TIME_EDGES, spent))
    bins[:2] = UNTIMED
    return bins


def _earlier(values: Floats, plies: int) -> Floats:
    return np.concatenate([np.full(plies, np.nan, np.float32), values])[: len(values)]
