"""Played like: the rating of the players who typically play a game as well as this side did.

A guess leans to the middle, as a best guess must. That lean is undone here. Then the side moves
by how much more accurate its telling moves were than is usual at that level in so hard a game,
and by the hard moves that it found.
"""

import math
from dataclasses import dataclass
from functools import cache

import chess
import numpy as np
from pydantic import BaseModel

from games.game import Game
from models.accuracy.lichess import move_accuracy
from models.moves.forecast import Forecast
from models.rating.ratings import Ratings
from models.review.commentary import PlayedLike
from models.review.telling import Array, telling
from models.scales import Scale, along_curve, conversion_speed
from models.shipped import PLAYED_LIKE_FIT

# In telling moves: the fewest that show anything, and how many earn half of our trust.
_FEWEST_TELLING, _HALF_TRUSTED = 3.0, 3.0
_FASTEST_SECONDS, _USUAL_SECONDS, _SLOWEST_SECONDS = 60, 600, 1500
# Both sides' accuracy falls in a sharp or fast game. This much of what they share is put down
# to the game, and the rest to the players.
_SHARED = 0.9
# In Lichess points: the most that accuracy adds to the figure, and hard moves to the guess.
_FARTHEST_SHIFT, _FARTHEST_LIFT = 155, 450
# Anyone finds one hard move now and then. This many nats of them is a rare game.
_RARE_FINDS = 11
# No one game shows more than the best players' level.
_CEILING, _BEND = 3000, 400


@dataclass(frozen=True, slots=True)
class Play:
    """All that is used of one side's game. `level` is its guess as a Lichess rating.

    `hardness` is what its accuracy is expected from. `outcome` stands in for accuracy without
    evals: 1 for a win on the board, -1 for such a loss, else 0.
    """

    level: float
    telling_moves: float
    accuracy: float | None
    hardness: tuple[float, ...]
    finds: float
    outcome: int

    @property
    def trust(self) -> float:
        return self.telling_moves / (self.telling_moves + _HALF_TRUSTED)

    @property
    def lift(self) -> float:
        return _FARTHEST_LIFT * math.tanh((self.finds / _RARE_FINDS) ** 3)


class Lean(BaseModel):
    """The mean guess for players of a level is `offset` + `pull` × that level."""

    offset: float
    pull: float

    def undone(self, guess: float) -> float:
        return (guess - self.offset) / self.pull


class PlayedLikeFit(BaseModel):
    """`leans` is keyed by `lean_group`. `points` scales an edge in accuracy to Lichess points."""

    leans: dict[str, Lean]
    usual_accuracy: list[float]
    winners_edge: float
    points: float

    def shifts(self, plays: tuple[Play, Play]) -> list[float]:
        own = [
            self.winners_edge * play.outcome
            if play.accuracy is None
            else play.accuracy - float(np.dot(self.usual_accuracy, play.hardness))
            for play in plays
        ]
        edges = [
            play.trust * (each - _SHARED * sum(own) / 2)
            for play, each in zip(plays, own, strict=True)
        ]
        # A small edge is mostly luck, so it counts by its cube.
        sizes = [self.points * each / _FARTHEST_SHIFT for each in edges]
        return [_FARTHEST_SHIFT * math.tanh(each**3) for each in sizes]

    def levels(self, plays: tuple[Play, Play], group: str) -> list[float | None]:
        lean = self.leans.get(group, Lean(offset=0, pull=1))
        return [
            _bent(lean.undone(play.level + play.lift) + shift)
            if play.telling_moves >= _FEWEST_TELLING
            else None
            for play, shift in zip(plays, self.shifts(plays), strict=True)
        ]


def _bent(level: float) -> float:
    knee = _CEILING - _BEND
    return level if level < knee else knee + _BEND * math.tanh((level - knee) / _BEND)


def lean_group(scale: Scale, *, has_clocks: bool) -> str:
    """Clocks tell much, so a guess without them leans more."""
    return f"{scale} {'clocks' if has_clocks else 'untimed'}"


@cache
def shipped_fit() -> PlayedLikeFit:
    return PlayedLikeFit.model_validate_json(PLAYED_LIKE_FIT.read_bytes())


def played_like(game: Game, ratings: Ratings, forecast: Forecast) -> PlayedLike:
    """The game's evals are on today's scale."""
    plays = plays_in(game, ratings, forecast)
    group = lean_group(ratings.scale, has_clocks=forecast.game.has_clocks)
    white, black = (
        None
        if each is None
        else round(along_curve(each, "lichess", ratings.scale, conversion_speed(game)))
        for each in shipped_fit().levels(plays, group)
    )
    return PlayedLike(white, black, ratings.scale, is_rough=plays[0].accuracy is None)


def plays_in(game: Game, ratings: Ratings, forecast: Forecast) -> tuple[Play, Play]:
    """White's and Black's."""

    def level(rating: int) -> float:
        return along_curve(rating, ratings.scale, "lichess", conversion_speed(game))

    told = telling(game, forecast, ratings.average.guess)
    seconds = game.time_control.expected_seconds if game.time_control else _USUAL_SECONDS
    pace = math.log(min(max(seconds or _SLOWEST_SECONDS, _FASTEST_SECONDS), _SLOWEST_SECONDS))
    shared = 1, level(ratings.average.guess) / 1000, pace, math.log(len(game.moves)), told.decided
    won = {"1-0": 1, "0-1": -1}.get(game.result, 0) * (game.ending == "normal")

    def play(color: chess.Color) -> Play:
        own = slice(0 if color else 1, None, 2)
        return Play(
            level(ratings.side(color).guess),
            float(told.weights[own].sum()),
            None if told.drops is None else _accuracy(told.drops[own], told.weights[own]),
            (*shared, float(told.obviousness[own].mean())),
            float(told.finds[own].sum()),
            won if color else -won,
        )

    return play(chess.WHITE), play(chess.BLACK)


def _accuracy(drops: Array, weights: Array) -> float:
    """Lichess's blend of a mean and a harmonic mean, with each move weighed by what it tells."""
    accuracies, weights = np.array([*map(move_accuracy, drops)]), weights + 1e-6
    harmonic = 1 / np.average(1 / np.maximum(accuracies, 1), weights=weights)
    return float(np.average(accuracies, weights=weights) + harmonic) / 2
