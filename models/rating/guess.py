"""From a game to its guessed ratings, with the moves that told most."""

import numpy as np

from models.rating.blind import BlindGame
from models.rating.encoding import Floats
from models.rating.model import RatingModel, speed_of
from models.rating.ratings import Estimate, Line, Ratings, TellingMove

_TELLING_EACH_WAY = 2
_LEAST_TELLING_POINTS = 3


def guess_ratings(model: RatingModel, game: BlindGame) -> Ratings:
    prediction = model.predict(game)
    whole = Line()
    white, black, average = (Estimate(*map(whole, row)) for row in prediction.ratings.tolist())
    line = [] if prediction.line is None else prediction.line.tolist()
    return Ratings(
        scale=game.site,
        white=white,
        black=black,
        average=average,
        to_other=model.to_other_scale(game.site, speed_of(game)),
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
