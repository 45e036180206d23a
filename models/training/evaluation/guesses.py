"""Runs models, as they are served, and the simple baselines over a set of games."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from models.blind import BlindGame
from models.moves.forecast import Forecast
from models.rating.encoding import hide
from models.rating.guess import guess_ratings
from models.rating.model import Prediction, RatingModel
from models.scales import Scale
from models.training.corpus import Example, read_examples

Condition = Literal["as given", "no clocks", "no evals"]
Array = NDArray[np.float64]
_BASELINE_GAMES = 20_000


@dataclass(frozen=True)
class GameSet:
    name: str
    examples: list[Example]

    @property
    def truth(self) -> Array:
        """White's, Black's and the mean rating of each game."""
        sides = np.array([each.ratings for each in self.examples], np.float64)
        return np.column_stack([sides, sides.mean(1)])

    @property
    def scored(self) -> NDArray[np.bool_]:
        """Every side but an owner's."""
        return np.array([[each.owner != side for side in (0, 1)] for each in self.examples])

    @property
    def speeds(self) -> NDArray[np.str_]:
        return np.array([each.game.speed or "" for each in self.examples])

    @property
    def scale(self) -> Scale:
        return self.examples[0].game.scale

    def where(self, holds: Callable[[Example], bool]) -> NDArray[np.bool_]:
        return np.array([holds(each) for each in self.examples])


def model_guesses(
    model: RatingModel,
    games: GameSet,
    conditions: Sequence[Condition],
    tick: Callable[[float], None],
    on_forecast: Callable[[Example, Forecast], None] | None = None,
) -> dict[Condition, Array]:
    """Shaped (game, White/Black/mean, guess/low/high)."""
    rows: dict[Condition, list[list[tuple[int, ...]]]] = {each: [] for each in conditions}
    for done, example in enumerate(games.examples, 1):
        game = model.as_known(example.game)
        encoded = model.encoder.encode(game)
        for condition in conditions:
            if condition == "no clocks":
                # Where the time control was inferred from the clocks, hiding them would leave it.
                hidden = hide(model.encoder, encoded, "clocks") if game.time_control else None
                found = model.predict(game.without_clocks(), hidden)
            elif condition == "no evals":
                found = model.predict(game.without_evals(), hide(model.encoder, encoded, "evals"))
            else:
                found = model.predict(game, encoded)
                if on_forecast:
                    on_forecast(example, found.forecast)
            rows[condition].append(_as_shown(model, example.game, found))
        tick(done / len(games.examples))
    return {condition: np.array(each, np.float64) for condition, each in rows.items()}


def _as_shown(model: RatingModel, game: BlindGame, found: Prediction) -> list[tuple[int, ...]]:
    """On the scale of the listed ratings, and no lower than its floor."""
    ratings = guess_ratings(model, game, found).on(game.scale)
    return [astuple(each) for each in (ratings.white, ratings.black, ratings.average)]


class Baselines:
    """Guessing the mean, and a line on average centipawn loss, fitted on a file's first games."""

    def __init__(self, file: Path) -> None:
        examples = list(islice(read_examples(file), _BASELINE_GAMES))
        ratings = np.array([np.mean(each.ratings) for each in examples])
        losses = np.array([_average_loss(each.game) for each in examples])
        known = ~np.isnan(losses)
        self.mean = float(ratings.mean())
        self._line = np.polyfit(losses[known], ratings[known], 1) if known.sum() > 1 else None

    def by_mean(self, games: GameSet) -> Array:
        return np.full((len(games.examples), 3, 3), self.mean)

    def by_centipawns(self, games: GameSet) -> Array | None:
        losses = np.array([_average_loss(each.game) for each in games.examples])
        if self._line is None or np.isnan(losses).all():
            return None
        guesses = np.nan_to_num(np.polyval(self._line, losses), nan=self.mean)
        return np.broadcast_to(guesses[:, None, None], (len(guesses), 3, 3))


def _average_loss(game: BlindGame) -> float:
    drops = -np.diff(np.clip(game.evals, -1000, 1000), prepend=15) * (
        1 - 2 * (np.arange(len(game.evals)) % 2)
    )
    return float(np.nanmean(np.maximum(drops, 0))) if not np.isnan(drops).all() else float("nan")
