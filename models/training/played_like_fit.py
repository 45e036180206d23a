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
from models.blind import blind
from models.eval_scale import rescaled_evals
from models.rating.guess import guess_ratings
from models.rating.model import RatingModel
from models.rating.ratings import MIN_PLIES
from models.review.played_like import Lean, Play, PlayedLikeFit, lean_group, plays_in
from models.scales import along_curve, conversion_speed, listed_scale, on_todays_scale

ONE_SIDED = 15
# The median gap between the sides of a one-sided game. A wider one would be mostly noise.
_ONE_SIDED_GAP = 270
_FEWEST_GAMES = 50
_LEAST_PULL = 0.75


@dataclass(frozen=True)
class Case:
    """`levels` are the listed ratings, as Lichess's."""

    plays: tuple[Play, Play]
    levels: tuple[float, float]
    group: str
    # White's lead in accuracy, as a card shows it.
    accuracy_gap: int


def cases_of(model: RatingModel, games: Iterable[Game]) -> Iterator[Case]:
    for game in games:
        white, black, scale = game.white.rating, game.black.rating, listed_scale(game)
        if not (white and black and scale and game.is_standard) or len(game.moves) < MIN_PLIES:
            continue
        evals = rescaled_evals(game)
        view = blind(game, evals)
        prediction = model.predict(view)
        ratings = guess_ratings(model, view, prediction)
        if ratings.scale != scale:
            continue
        plays = plays_in(replace(game, evals=evals), ratings, prediction.forecast)
        first, second = (
            along_curve(on_todays_scale(each, game), scale, "lichess", conversion_speed(game))
            for each in (white, black)
        )
        shown = lichess_accuracy(game, divide(game)) if evals else None
        gap = shown.white.accuracy - shown.black.accuracy if shown else 0
        yield Case(plays, (first, second), lean_group(scale, has_clocks=view.has_clocks), gap)


def fit_played_like(
    model: RatingModel, games: Iterable[Game], more_analysed: Iterable[Game] = ()
) -> PlayedLikeFit:
    """`more_analysed` need not be typical players' games: they only show what accuracy is usual."""
    return fit_to_cases(list(cases_of(model, _varied(games))), list(cases_of(model, more_analysed)))


def fit_to_cases(cases: Sequence[Case], more_analysed: Sequence[Case]) -> PlayedLikeFit:
    groups = defaultdict(list)
    for case in cases:
        groups[case.group].append(case)
    analysed = [
        case
        for case in (*cases, *more_analysed)
        if case.group.startswith("lichess") and case.plays[0].accuracy is not None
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
    fits = (fit.model_copy(update={"points": each / 2}) for each in range(2, 60))
    return min(fits, key=lambda each: abs(np.median(leads(each, analysed)) - _ONE_SIDED_GAP))


def leads(fit: PlayedLikeFit, cases: Iterable[Case]) -> list[float]:
    """In each one-sided game, how far the more accurate side's figure is above the other's."""
    one_sided = (case for case in cases if abs(case.accuracy_gap) >= ONE_SIDED)
    found = ((fit.levels(case.plays, case.group), case.accuracy_gap > 0) for case in one_sided)
    return [
        white - black if white_leads else black - white
        for (white, black), white_leads in found
        if white and black
    ]


def _varied(games: Iterable[Game]) -> Iterator[Game]:
    """Every third loses its clocks, so that both kinds of game get a lean."""
    for index, game in enumerate(games):
        yield game if index % 3 else replace(game, clocks=None)


def _lean(cases: Sequence[Case]) -> Lean:
    """A weak signal is not stretched without end: that would mostly stretch its noise."""
    truth = np.array([case.levels for case in cases]).ravel()
    guesses = np.array([play.level + play.lift for case in cases for play in case.plays])
    pull = max(_LEAST_PULL, float(np.polyfit(truth, guesses, 1)[0]))
    return Lean(offset=round(float(guesses.mean() - pull * truth.mean())), pull=round(pull, 3))


def _least_squares(rows: ArrayLike, targets: ArrayLike) -> list[float]:
    solution = np.linalg.lstsq(np.array(rows, float), np.array(targets, float))[0]
    return [round(float(each), 3) for each in solution]
