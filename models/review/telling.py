"""How much each move of a game tells of its player's level, and which were hard to find."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from games.game import Game
from games.openings import book_plies
from models.accuracy.lichess import scored_evals, white_chances
from models.moves.forecast import Forecast
from models.scales import along_curve

Array = NDArray[np.float64]
_CONTRAST, _LOWEST_LEVEL, _HIGHEST_LEVEL = 300, 900, 2600
# How far two levels' choices must differ, in nats, for a position to count in full.
_FULL_DIVERGENCE = 0.06
_OBVIOUS, _OPEN = 0.9, 0.5
_KNOWN_GAMES = 20
# In points of winning chances: from an even game, lost by a sound move, and left after one.
_DECIDED, _DEAD, _SOUND, _PLAYABLE = 42, 0.5, 5, 40
_DEAD_PLIES, _LEAST_COVERED = 6, 0.8
# The move model's own opinion of the eval stands in for the engine's.
_LOOKS_DECIDED = 1.25
_RARE, _RAREST = 0.3, 0.01


@dataclass(frozen=True)
class Telling:
    """A row for each ply.

    `weights` run from 0 to 1. `drops` are in the mover's winning chances, and None without evals.
    `finds` are how rare a move is, in nats, where it is a sound sacrifice or the only shot.
    """

    weights: Array
    drops: Array | None
    finds: Array
    obviousness: Array
    decided: float


def telling(game: Game, forecast: Forecast, rating: int) -> Telling:
    """Book, forced, obvious and repeated moves tell nothing, nor do those of a finished contest."""
    plies, view = np.arange(len(game.moves)), forecast.game
    level = along_curve(rating, view.scale, "lichess", view.speed)
    level = min(max(level, _LOWEST_LEVEL), _HIGHEST_LEVEL)
    weaker, stronger = (
        forecast.chances(along_curve(level + each, "lichess", view.scale, view.speed)) + 1e-9
        for each in (-_CONTRAST, _CONTRAST)
    )
    usual = (weaker + stronger) / 2
    played = usual[plies, forecast.played]
    divergence = ((stronger - weaker) * np.log(stronger / weaker)).sum(1)
    weights = np.sqrt(np.minimum(divergence / _FULL_DIVERGENCE, 1))
    weights *= np.clip((_OBVIOUS - played) / (_OBVIOUS - _OPEN), 0, 1)
    is_book = (forecast.book_games >= _KNOWN_GAMES) | (plies < book_plies(game))
    is_live = ~is_book & ~forecast.repeats()
    chances = _white_chances(game)
    if chances is None:
        is_decided = abs(forecast.opinions[:, 1]) > _LOOKS_DECIDED
        drops, is_sound = None, ~forecast.falls_short()
    else:
        side = 1 - 2 * (plies % 2)
        before, after = (chances[:-1] - 50) * side, (chances[1:] - 50) * side
        is_decided = (np.minimum(before, after) > _DECIDED) | (before < -_DECIDED)
        is_level = np.convolve(abs(after) < _DEAD, np.ones(_DEAD_PLIES))[: len(plies)]
        is_live &= is_level < _DEAD_PLIES
        drops = np.maximum(before - after, 0)
        is_sound = (drops < _SOUND) & (after + 50 > _PLAYABLE)
    # A finish counts though the engine already calls the game won: the player had to see it.
    is_find = is_live & is_sound & (forecast.only_shots() | forecast.gives_material())
    finds = np.where(is_find, np.log(_RARE / np.clip(played, _RAREST, _RARE)), 0.0)
    weights *= is_live & ~is_decided
    return Telling(weights, drops, finds, usual.max(1), float(is_decided.mean()))


def _white_chances(game: Game) -> Array | None:
    """Before each ply and after the last. Where an eval is missing, the one before it stands."""
    known = white_chances(scored_evals(game))
    if sum(each is not None for each in known) < _LEAST_COVERED * len(game.moves):
        return None
    chances = [50.0]
    for each in [*known, *[None] * (len(game.moves) + 1 - len(known))]:
        chances.append(chances[-1] if each is None else each)
    return np.array(chances[1:])
