"""Played like: the rating of the players who typically play a game as well as this side did.

A guess leans to the middle, as a best guess must. That lean is undone here. Then the side moves
up or down by how much more accurate it was than is usual at that level in so hard a game.
"""

import math
from dataclasses import dataclass
from functools import cache

import chess
import numpy as np
from pydantic import BaseModel

from games.game import Game
from models.accuracy.lichess import Accuracy, scored_evals, white_chances
from models.moves.forecast import Forecast
from models.rating.ratings import Ratings
from models.rating.scales import Scale, conversion_speed, convert
from models.review.commentary import LEAST_PLIES, PlayedLike
from models.shipped import PLAYED_LIKE_FIT

_DECIDED = 35
_CONTRAST = 300
_LOWEST_MODELLED, _HIGHEST_MODELLED = 600, 2800
_LEAST_COVERED = 0.8
_FASTEST_SECONDS, _USUAL_SECONDS, _SLOWEST_SECONDS = 60, 600, 1500
# Both sides' accuracy falls in a sharp or fast game. This much of what they share is put down
# to the game, and the rest to the players.
_SHARED = 0.5
_FARTHEST_SHIFT = 600


@dataclass(frozen=True, slots=True)
class Play:
    """All that is used of one side's game.

    `hardness` is what its accuracy is expected from. `outcome` stands in for accuracy without
    evals: 1 for a win on the board, -1 for such a loss, else 0.
    """

    guess: int
    accuracy: int | None
    hardness: tuple[float, ...]
    outcome: int


class Lean(BaseModel):
    """The mean guess for players of a rating is `offset` + `pull` × that rating."""

    offset: float
    pull: float

    def undone(self, guess: float) -> float:
        return (guess - self.offset) / self.pull


class PlayedLikeFit(BaseModel):
    """`leans` is keyed by `lean_group`. `points` are rating points for a point of accuracy."""

    leans: dict[str, Lean]
    usual_accuracy: list[float]
    winners_edge: float
    points: float

    def edges(self, plays: tuple[Play, Play]) -> list[float]:
        """How many points of accuracy each side stood above what is usual."""
        own = [
            self.winners_edge * play.outcome
            if play.accuracy is None
            else play.accuracy - float(np.dot(self.usual_accuracy, play.hardness))
            for play in plays
        ]
        return [each - _SHARED * sum(own) / 2 for each in own]

    def ratings(self, plays: tuple[Play, Play], scale: Scale, *, has_clocks: bool) -> PlayedLike:
        lean = self.leans.get(lean_group(scale, has_clocks=has_clocks), Lean(offset=0, pull=1))
        white, black = (
            round(lean.undone(play.guess) + shift(edge, self.points))
            for play, edge in zip(plays, self.edges(plays), strict=True)
        )
        return PlayedLike(white, black, scale, is_rough=plays[0].accuracy is None)


def lean_group(scale: Scale, *, has_clocks: bool) -> str:
    """Clocks tell much, so a guess without them leans more."""
    return f"{scale} {'clocks' if has_clocks else 'untimed'}"


def shift(edge: float, points: float) -> float:
    return _FARTHEST_SHIFT * math.tanh(points * edge / _FARTHEST_SHIFT)


@cache
def shipped_fit() -> PlayedLikeFit:
    return PlayedLikeFit.model_validate_json(PLAYED_LIKE_FIT.read_bytes())


def played_like(
    game: Game, ratings: Ratings, forecast: Forecast, accuracy: Accuracy | None
) -> PlayedLike | None:
    plays = plays_in(game, ratings, forecast, accuracy)
    return plays and shipped_fit().ratings(
        plays, ratings.scale, has_clocks=forecast.game.has_clocks
    )


def plays_in(
    game: Game, ratings: Ratings, forecast: Forecast, accuracy: Accuracy | None
) -> tuple[Play, Play] | None:
    """White's and Black's, or None if the game is too short. Its evals are on today's scale."""
    plies = len(game.moves)
    if plies < LEAST_PLIES:
        return None
    chances = [each for each in white_chances(scored_evals(game)) if each is not None]
    if len(chances) < _LEAST_COVERED * plies:
        accuracy = None
    decided = sum(abs(each - 50) > _DECIDED for each in chances) / len(chances)
    level = min(
        max(ratings.average.guess, _LOWEST_MODELLED + _CONTRAST), _HIGHEST_MODELLED - _CONTRAST
    )
    weaker, stronger = (forecast.chances(level + each) for each in (-_CONTRAST, _CONTRAST))
    obviousness = (weaker + stronger).max(axis=1) / 2
    on_lichess = convert(ratings.average.guess, ratings.scale, "lichess", conversion_speed(game))
    seconds = game.time_control.expected_seconds if game.time_control else _USUAL_SECONDS
    pace = math.log(min(max(seconds or _SLOWEST_SECONDS, _FASTEST_SECONDS), _SLOWEST_SECONDS))
    won = {"1-0": 1, "0-1": -1}.get(game.result, 0) * (game.ending == "normal")

    def play(color: chess.Color) -> Play:
        own = slice(0 if color else 1, None, 2)
        return Play(
            ratings.side(color).guess,
            accuracy.side(color).accuracy if accuracy else None,
            (1, on_lichess / 1000, pace, math.log(plies), decided, float(obviousness[own].mean())),
            won if color else -won,
        )

    return play(chess.WHITE), play(chess.BLACK)
