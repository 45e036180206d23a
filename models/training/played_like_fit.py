"""Fits played-like's few constants to a rating model."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from games.errors import InputError
from games.game import Game
from models.accuracy.lichess import lichess_accuracy
from models.accuracy.phases import divide
from models.eval_scale import rescaled_evals
from models.rating.blind import blind
from models.rating.guess import guess_ratings
from models.rating.model import RatingModel
from models.rating.scales import Scale, listed_scale, on_todays_scale
from models.review.commentary import LEAST_PLIES
from models.review.played_like import (
    Lean,
    Play,
    PlayedLikeFit,
    lean_group,
    plays_in,
    shift,
)

ONE_SIDED = 15
# The median gap between the sides of a one-sided game. A wider one would be mostly noise.
_ONE_SIDED_GAP = 320
_FEWEST_GAMES = 50
_LEAST_PULL = 0.7


@dataclass(frozen=True)
class Case:
    plays: tuple[Play, Play]
    ratings: tuple[int, int]
    scale: Scale
    has_clocks: bool
    # White's lead in accuracy, as a card shows it.
    accuracy_gap: int


def cases_of(model: RatingModel, games: Iterable[Game]) -> Iterator[Case]:
    for game in games:
        white, black, scale = game.white.rating, game.black.rating, listed_scale(game)
        if not (white and black and scale and game.is_standard) or len(game.moves) < LEAST_PLIES:
            continue
        evals = rescaled_evals(game)
        view = blind(game, evals)
        prediction = model.predict(view)
        ratings = guess_ratings(model, view, prediction)
        scored = replace(game, evals=evals)
        accuracy = lichess_accuracy(scored, divide(game)) if evals else None
        if ratings.scale == scale and (
            plays := plays_in(scored, ratings, prediction.forecast, accuracy)
        ):
            listed = on_todays_scale(white, game), on_todays_scale(black, game)
            shown = accuracy if evals == game.evals else lichess_accuracy(game, divide(game))
            gap = shown.white.accuracy - shown.black.accuracy if shown else 0
            yield Case(plays, listed, scale, view.has_clocks, gap)


def fit_played_like(
    model: RatingModel, games: Iterable[Game], more_analysed: Iterable[Game] = ()
) -> PlayedLikeFit:
    """`more_analysed` need not be typical players' games: they only show what accuracy is usual."""
    cases = list(cases_of(model, _varied(games)))
    groups = defaultdict(list)
    for case in cases:
        groups[lean_group(case.scale, has_clocks=case.has_clocks)].append(case)
    cases += cases_of(model, more_analysed)
    analysed = [
        case for case in cases if case.scale == "lichess" and case.plays[0].accuracy is not None
    ]
    if len(analysed) < _FEWEST_GAMES:
        raise InputError(f"The fit needs {_FEWEST_GAMES} analysed Lichess games or more.")
    plays = [play for case in analysed for play in case.plays]
    hardness, accuracies = [each.hardness for each in plays], [each.accuracy or 0 for each in plays]
    usual = _least_squares(hardness, accuracies)
    surplus = np.array(accuracies) - np.array(hardness) @ usual
    fit = PlayedLikeFit(
        leans={
            name: _lean(own) for name, own in sorted(groups.items()) if len(own) >= _FEWEST_GAMES
        },
        usual_accuracy=usual,
        winners_edge=_least_squares([[each.outcome] for each in plays], surplus)[0],
        points=0,
    )
    edges = [fit.edges(case.plays) for case in analysed if abs(case.accuracy_gap) >= ONE_SIDED]

    def miss(points: float) -> float:
        gaps = [abs(shift(white, points) - shift(black, points)) for white, black in edges]
        return abs(float(np.median(gaps)) - _ONE_SIDED_GAP)

    return fit.model_copy(update={"points": min((each / 2 for each in range(2, 80)), key=miss)})


def _varied(games: Iterable[Game]) -> Iterator[Game]:
    """Every third loses its clocks, so that both kinds of game get a lean."""
    for index, game in enumerate(games):
        yield game if index % 3 else replace(game, clocks=None)


def _lean(cases: Sequence[Case]) -> Lean:
    """A weak signal is not stretched without end: that would mostly stretch its noise."""
    truth = np.array([case.ratings for case in cases]).ravel()
    guesses = np.array([play.guess for case in cases for play in case.plays])
    pull = max(_LEAST_PULL, float(np.polyfit(truth, guesses, 1)[0]))
    return Lean(offset=round(float(guesses.mean() - pull * truth.mean())), pull=round(pull, 3))


def _least_squares(rows: ArrayLike, targets: ArrayLike) -> list[float]:
    solution = np.linalg.lstsq(np.array(rows, float), np.array(targets, float))[0]
    return [round(float(each), 3) for each in solution]
