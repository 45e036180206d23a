"""Fits the shipped odds model, and measures it beside the Elo formula."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from games.errors import InputError
from games.pgn import tags
from models.odds import Contender, Form, OddsModel
from models.rating.ratings import trained_speed
from models.training.evaluation.markdown import table
from models.training.outcomes.headers import OUTCOMES, headers

log = logging.getLogger(__name__)
_PRIOR_GAMES = (None, 10, 40)
_LEAST_GAMES = 100
_CHANCE_BANDS = (0.0, 0.3, 0.4, 0.45, 0.5, 0.55, 0.65, 1.0)


@dataclass(frozen=True, slots=True)
class Pairing:
    white: Contender
    black: Contender
    speed: str
    outcome: int


def read_pairings(files: Iterable[Path]) -> list[Pairing]:
    pairings = []
    for game in (each for file in files for each in headers(file)):
        white, black = tags.player(game, "white"), tags.player(game, "black")
        control = tags.time_control(game)
        if white.rating and black.rating and control and game.get("result") in OUTCOMES:
            sides = Contender(white.rating, white.name), Contender(black.rating, black.name)
            pairings.append(Pairing(*sides, trained_speed(control.speed), OUTCOMES[game["result"]]))
    if len(pairings) < _LEAST_GAMES:
        raise InputError(f"Odds need {_LEAST_GAMES} rated games with a time control and a result.")
    return pairings


def with_form(pairings: Sequence[Pairing], others: Sequence[Pairing] = ()) -> list[Pairing]:
    """Form comes from games against other opponents, so no game's result is in its own."""
    counts: Counter[tuple[object, ...]] = Counter()
    for each in (*pairings, *others):
        white, black = each.white.name, each.black.name
        counts.update([(white, 0, each.outcome), (0, black, each.outcome)])
        counts[white, black, each.outcome] += 1

    def formed(each: Pairing, side: Contender, key: tuple[object, object], win: int) -> Contender:
        own = [
            counts[*key, outcome] - counts[each.white.name, each.black.name, outcome]
            for outcome in range(3)
        ]
        return replace(side, form=Form(sum(own), own[win], own[1])) if side.name else side

    return [
        replace(
            each,
            white=formed(each, each.white, (each.white.name, 0), 0),
            black=formed(each, each.black, (0, each.black.name), 2),
        )
        for each in pairings
    ]


def fit_odds(train: Sequence[Pairing], valid: Sequence[Pairing]) -> OddsModel:
    """Uses the players' form only if that lowers the log loss on `valid`."""
    train, valid = with_form(train), with_form(valid, train)
    outcomes = np.array([each.outcome for each in train])
    usual = tuple((np.bincount(outcomes, minlength=3) / len(train)).round(4))
    fits = []
    for prior_games in _PRIOR_GAMES:
        model = OddsModel(weights=[], usual=usual, prior_games=prior_games)
        features = np.array([model.features(each.white, each.black, each.speed) for each in train])
        fitted = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
        model.weights = fitted.fit(features, outcomes).coef_.round(5).tolist()
        loss = _losses(_chances(model, valid), valid).mean()
        form = f"form shrunk by {prior_games} games" if prior_games else "ratings alone"
        log.info("Valid log loss %.5f with %s.", loss, form)
        fits.append((loss, model))
    return min(fits, key=lambda fit: fit[0])[1]


def check_odds(model: OddsModel, test: Sequence[Pairing], others: Sequence[Pairing]) -> str:
    chances = _chances(model, with_form(test, others))
    baseline = _losses(_elo_chances(test, model.usual[1]), test)

    def rows() -> Iterator[list[str]]:
        yield ["Elo formula, constant draw rate", f"{baseline.mean():.4f}", "–"]
        named = {"the model, ratings alone": _chances(model, test)}
        named |= {"the model, with form": chances} if model.prior_games else {}
        for name, own in named.items():
            gains = baseline - _losses(own, test)
            error = gains.std() / np.sqrt(len(gains))
            yield [name, f"{_losses(own, test).mean():.4f}", f"{gains.mean():.4f} ± {error:.4f}"]

    outcomes = np.eye(3)[[each.outcome for each in test]]
    bands = np.digitize(chances[:, 0], _CHANCE_BANDS[1:-1])
    calibration = (
        [f"{(bands == band).sum():,}"]
        + [
            " / ".join(f"{x:.1%}" for x in own[bands == band].mean(0))
            for own in (chances, outcomes)
        ]
        for band in np.unique(bands)
    )
    return "\n\n".join(
        [
            table([f"odds on {len(test):,} games", "log loss", "gain ± standard error"], rows()),
            table(["games", "predicted White / draw / Black", "actual"], calibration),
        ]
    )


def _chances(model: OddsModel, pairings: Sequence[Pairing]) -> np.ndarray:
    return np.array([astuple(model.odds(each.white, each.black, each.speed)) for each in pairings])


def _elo_chances(pairings: Sequence[Pairing], draw: float) -> np.ndarray:
    gaps = np.array([each.white.rating - each.black.rating for each in pairings])
    expected = 1 / (1 + 10 ** (-gaps / 400))
    return np.column_stack([expected * (1 - draw), gaps * 0 + draw, (1 - expected) * (1 - draw)])


def _losses(chances: np.ndarray, pairings: Sequence[Pairing]) -> np.ndarray:
    losses: np.ndarray = -np.log(chances[range(len(pairings)), [each.outcome for each in pairings]])
    return losses
