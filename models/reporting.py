"""Judges a game whose evals are in: the guess, accuracy, percentiles and played-like."""

from dataclasses import replace

import chess

from games.game import Eval, Game
from games.openings import opening_name
from models.accuracy.lichess import lichess_accuracy
from models.accuracy.percentiles import Peers
from models.accuracy.phases import Phases, divide
from models.accuracy.review import Review, review
from models.blind import blind
from models.eval_scale import rescaled_evals
from models.moves.forecast import Forecast
from models.rating.guess import guess_ratings, guesses_elsewhere
from models.rating.model import RatingModel
from models.rating.ratings import MIN_PLIES, Ratings, trained_speed
from models.report import Report
from models.review.played_like import played_like
from models.scales import conversion_speed, convert, listed_scale, on_todays_scale


def report_on(
    given: Game, analysed: Game, model: RatingModel, forecast: Forecast | None, power: float
) -> Report:
    """`analysed` is the game as `given`, with the engine's evals. Ratings are on its own scale."""
    game, phases = replace(analysed, opening=opening_name(given)), divide(given)
    accuracy = lichess_accuracy(game, phases)
    todays = replace(game, evals=_todays_evals(given, game))
    ratings = played = None
    if forecast and game.is_standard and len(game.moves) >= MIN_PLIES:
        view = blind(given, todays.evals)
        ratings = guess_ratings(model, view, model.predict(view, forecast=forecast))
        if given.site is None and not given.over_the_board:
            ratings = replace(ratings, elsewhere=guesses_elsewhere(model, view, forecast))
        played = played_like(todays, ratings, forecast)
    day = game.played_on.isoformat() if game.played_on and game.site == "lichess" else None
    return Report(
        game=game,
        ratings=ratings,
        accuracy=accuracy,
        phases=phases,
        reviews=_reviews(todays, phases, ratings, power) if accuracy else None,
        in_training_dates=day in model.about["lichess_days"],
        played_like=played,
    )


def _todays_evals(given: Game, analysed: Game) -> tuple[Eval | None, ...]:
    """Only the game's own evals can be on an old scale."""
    own = rescaled_evals(given) or (None,) * len(given.moves)
    return tuple(old or new for old, new in zip(own, analysed.evals or own, strict=True))


def _reviews(
    game: Game, phases: Phases, ratings: Ratings | None, power: float
) -> tuple[Review, Review]:
    white, black = (
        review(game, phases, color, _peers(game, color, ratings), power) for color in chess.COLORS
    )
    return white, black


def _peers(game: Game, color: chess.Color, ratings: Ratings | None) -> Peers | None:
    listed, speed = game.player(color).rating, trained_speed(game.speed)
    rating = listed or (ratings and ratings.side(color).guess)
    if not rating:
        return None
    scale = listed_scale(game) if listed else ratings and ratings.scale
    today = on_todays_scale(rating, game) if listed else rating
    on_lichess = convert(today, scale or "lichess", "lichess", conversion_speed(game))
    return Peers(speed, rating, on_lichess, is_listed=bool(listed))
