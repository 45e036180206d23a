"""Guesses one player's rating from many of their games."""

from models.blind import blind
from models.eval_scale import rescaled_evals
from models.rating.guess import guess_ratings
from models.rating.model import RatingModel
from models.rating.ratings import trained_speed
from models.scales import conversion_speed, convert, listed_scale, on_todays_scale
from workers.jobs import Profiled, ProfileJob


def profile(job: ProfileJob, model: RatingModel) -> Profiled:
    guesses = [
        (guess_ratings(model, blind(game, rescaled_evals(game))), is_white)
        for game, is_white in job.games
    ]
    newest, actual = job.games[0][0], job.listed
    speed = trained_speed(newest.speed)
    own = guesses[0][0].scale
    estimates = [ratings.on(own).side(is_white) for ratings, is_white in guesses]
    rating = model.profile_fit(own, speed).combine(estimates, own)
    wanted, pace = job.scale or listed_scale(newest) or own, conversion_speed(newest)
    if actual and (listed := listed_scale(newest)):
        actual = convert(on_todays_scale(actual, newest), listed, wanted, pace)
    return Profiled(scale=wanted, rating=rating.converted(own, wanted, pace), actual=actual)
