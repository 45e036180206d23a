"""From a game to its guessed ratings, with the moves that told most."""

from functools import partial

import numpy as np

from models.rating.blind import BlindGame
from models.rating.encoding import Floats
from models.rating.model import Prediction, RatingModel
from models.rating.ratings import Estimate, Ratings, TellingMove, whole_rating

_TELLING_EACH_WAY = 2
_LEAST_TELLING_POINTS = 3


def guess_ratings(
    model: RatingModel, game: BlindGame, prediction: Prediction | None = None
) -> Ratings:
    """`prediction` spares running the model again."""
    prediction = prediction or model.predict(game)
    whole = partial(whole_rating, scale=prediction.scale)
    white, black, average = (Estimate(*map(whole, row)) for row in prediction.ratings.tolist())
    line = [] if prediction.line is None else prediction.line.tolist()
    return Ratings(
        scale=prediction.scale,
        white=white,
        black=black,
        average=average,
        speed=game.speed,
        line=tuple((whole(white), whole(black)) for white, black in line),
        telling=() if prediction.influence is None else _telling(prediction.influence),
    )


def _telling(influence: Floats) -> tuple[TellingMove, ...]:
    """The moves that raised a guess most, then those that lowered one most."""
    return tuple(
        TellingMove(int(ply), round(float(influence[ply])))
        for sign in (1, -1)
        for ply in np.argsort(-sign * influence)[:_TELLING_EACH_WAY]
        if sign * influence[ply] >= _LEAST_TELLING_POINTS
    )
