"""From a game to its guessed ratings, with the moves that told most."""

from dataclasses import replace
from functools import partial

import numpy as np

from models.blind import BlindGame
from models.moves.forecast import Forecast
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


def guesses_elsewhere(
    model: RatingModel, game: BlindGame, forecast: Forecast
) -> tuple[Ratings, ...]:
    """For a game that does not say where it was played: asking for a scale suggests its site."""
    places = [replace(game, site="chesscom")] if model.crowds else []
    if places and model.knows_fide and not (game.time_control or game.has_clocks):
        places.append(replace(game, over_the_board=True))
    return tuple(
        guess_ratings(model, each, model.predict(each, forecast=replace(forecast, game=each)))
        for each in places
    )


def _telling(influence: Floats) -> tuple[TellingMove, ...]:
    """The moves that raised a guess most, then those that lowered one most."""
    return tuple(
        TellingMove(int(ply), round(float(influence[ply])))
        for sign in (1, -1)
        for ply in np.argsort(-sign * influence)[:_TELLING_EACH_WAY]
        if sign * influence[ply] >= _LEAST_TELLING_POINTS
    )
