"""A trained rating model: one ONNX file that also holds its tables and calibration."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from games.errors import InputError
from models.blind import BlindGame
from models.moves import model as moves
from models.moves.forecast import Forecast
from models.onnx_file import OnnxFile, read_model_file
from models.rating.crowds import Crowds, on_own_scale, ratings_on_own_scale
from models.rating.encoders import ENCODERS, Design, encoder_of
from models.rating.encoding import Encoded, Floats, hide
from models.rating.profile import ProfileFit
from models.rating.ratings import trained_speed
from models.rating.studied import StudiedEncoder
from models.scales import Scale
from models.shipped import DEFAULT_MODEL

FORMAT = 3


@dataclass(frozen=True)
class Prediction:
    """`ratings` has White, Black and their mean, each as guess, low and high.

    `line` is both sides' guess after each ply, and `influence` is how much higher the
    mover's guess is with that ply's evidence than without. Only the default design has them.
    """

    scale: Scale
    _forecast: Callable[[], Forecast]
    ratings: Floats
    line: Floats | None = None
    influence: Floats | None = None

    @cached_property
    def forecast(self) -> Forecast:
        """What people play at each ply. With the default design it is already made."""
        return self._forecast()


@dataclass(frozen=True)
class Calibration:
    """Fitted after training.

    `stretch` widens a player's range and the mean's, by `range_group`. `profiles` is keyed by
    scale and speed.
    """

    stretch: dict[str, list[float]] = field(default_factory=dict)
    profiles: dict[str, dict[str, float]] = field(default_factory=dict)


def speed_of(game: BlindGame) -> str:
    return trained_speed(game.speed)


def range_group(game: BlindGame) -> str:
    return f"{game.scale} {speed_of(game)} {'clocks' if game.has_clocks else 'untimed'}"


class RatingModel:
    def __init__(self, path: Path) -> None:
        self._file = OnnxFile(read_model_file(path), path)
        self.about: dict[str, Any] = self._file.about
        if self.about["design"] == moves.DESIGN:
            raise InputError(f"{path} is a move model. Give it to `guesselo train --moves`.")
        self.design: Design = self.about["design"]
        if self.about["format"] > FORMAT or self.design not in ENCODERS:
            raise InputError(f"{path} was made by a newer guesselo. Upgrade to use it.")
        encoder = encoder_of(self.design, self.about["encoder_version"])
        if encoder is None:
            raise InputError(
                f"{path} was trained with encoder version {self.about['encoder_version']}, but "
                f"this guesselo has version {ENCODERS[self.design].version}. Train it again."
            )
        tables = self._file.tables()
        self.encoder = encoder(tables)
        # A model with crowds guesses levels. One without guesses on each game's own scale.
        self.crowds = Crowds.from_tables(tables)
        fitted = self.about.get("calibration", {})
        self.calibration = Calibration(fitted.get("stretch", {}), fitted.get("profiles", {}))

    @property
    def knows_fide(self) -> bool:
        return self.design == "evidence" and "fide any" in self.calibration.profiles

    def as_known(self, game: BlindGame) -> BlindGame:
        """A model that has met no over-the-board games takes them for online ones."""
        return game if self.knows_fide else replace(game, over_the_board=False)

    def forecast(self, game: BlindGame) -> Forecast:
        """The move model's part. It reads no evals, so it can come first and guide the engine."""
        own = (
            self.encoder.moves
            if isinstance(self.encoder, StudiedEncoder)
            else _shipped_move_model()
        )
        return own.forecast(self.as_known(game))

    def predict(
        self, game: BlindGame, encoded: Encoded | None = None, forecast: Forecast | None = None
    ) -> Prediction:
        """On the game's own scale. `encoded`, made from `as_known`, spares encoding it again."""
        game = self.as_known(game)
        if forecast and isinstance(self.encoder, StudiedEncoder):
            encoded = encoded or self.encoder.encode(game, forecast)
        encoded, group = encoded or self.encoder.encode(game), range_group(game)
        # Where training games seldom had evals, having them would only point to those that did.
        if game.has_evals and group not in self.about.get("reads_evals_in", [group]):
            encoded = hide(self.encoder, encoded, "evals")
        facts = np.hstack([encoded.game, self.crowds.of(game)]) if self.crowds else encoded.game
        ratings, *story = self._file.run(plies=encoded.plies, ids=encoded.ids, game=facts)
        if self.crowds:
            line, influence = story
            movers = np.resize(ratings[:2, 0], len(influence))
            influence = on_own_scale(movers, game) - on_own_scale(movers - influence, game)
            ratings, story = (
                ratings_on_own_scale(ratings, game),
                [on_own_scale(line, game), influence],
            )
        stretch = self.calibration.stretch
        player, mean = stretch.get(group) or stretch.get("any") or (1, 1)
        guesses = ratings[:, :1]
        factors = np.array([[player], [player], [mean]], np.float32)
        made = partial(_forecast, game, forecast or encoded.forecast)
        return Prediction(game.scale, made, guesses + (ratings - guesses) * factors, *story)

    def profile_fit(self, scale: Scale, speed: str) -> ProfileFit:
        fits = self.calibration.profiles
        fitted = fits.get(f"{scale} {speed}") or fits.get(f"{scale} any")
        if not fitted:
            raise InputError("This model was not calibrated for profiles on that site.")
        return ProfileFit(**fitted)


def _forecast(game: BlindGame, made: Forecast | None) -> Forecast:
    """A model that has no move model of its own borrows the default's."""
    return made or _shipped_move_model().forecast(game)


@cache
def _shipped_move_model() -> moves.MoveModel:
    return moves.MoveModel(moves.move_file_in(DEFAULT_MODEL))
