"""A trained rating model: one ONNX file that also holds its tables and calibration."""

import base64
import io
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from games.errors import InputError
from games.game import Site
from models.rating.blind import BlindGame
from models.rating.encoders import ENCODERS, Design
from models.rating.encoding import Encoded, Floats, Tables
from models.rating.profile import ProfileFit
from models.rating.ratings import Line, trained_speed

FORMAT = 1
ABOUT_KEY, TABLES_KEY = "guesselo", "guesselo.tables"


@dataclass(frozen=True, slots=True)
class Prediction:
    """`ratings` has White, Black and their mean, each as guess, low and high.

    `line` is both sides' guess after each ply, and `influence` is how much higher the
    mover's guess is with that ply's evidence than without. Only the default design has them.
    """

    ratings: Floats
    line: Floats | None = None
    influence: Floats | None = None


@dataclass(frozen=True)
class Calibration:
    """Fitted after training.

    `stretch` widens a player's range and the mean's, by `range_group`. `scales` holds a line
    from Lichess to Chess.com ratings for each speed. `profiles` is keyed by site and speed.
    """

    stretch: dict[str, list[float]] = field(default_factory=dict)
    scales: dict[str, list[float]] = field(default_factory=dict)
    profiles: dict[str, dict[str, float]] = field(default_factory=dict)


def speed_of(game: BlindGame) -> str:
    return trained_speed(game.time_control.speed if game.time_control else None)


def range_group(game: BlindGame) -> str:
    return f"{game.site} {speed_of(game)} {'clocks' if game.has_clocks else 'untimed'}"


def unpack_tables(packed: str) -> Tables:
    with np.load(io.BytesIO(base64.b64decode(packed))) as tables:
        return dict(tables)


class RatingModel:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        options.log_severity_level = 4
        if not path.is_file():
            raise InputError(f"There is no model file at {path}.")
        try:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no narrower base.
            raise InputError(f"{path} is not an ONNX model that can be loaded.") from error
        metadata = self._session.get_modelmeta().custom_metadata_map
        if ABOUT_KEY not in metadata:
            raise InputError(f"{path} was not made by `guesselo train`.")
        self.about: dict[str, Any] = json.loads(metadata[ABOUT_KEY])
        self.design: Design = self.about["design"]
        if self.about["format"] > FORMAT or self.design not in ENCODERS:
            raise InputError(f"{path} was made by a newer guesselo. Upgrade to use it.")
        encoder = ENCODERS[self.design]
        if self.about["encoder_version"] != encoder.version:
            raise InputError(
                f"{path} was trained with encoder version {self.about['encoder_version']}, but "
                f"this guesselo has version {encoder.version}. Train it again."
            )
        self.encoder = encoder(unpack_tables(metadata[TABLES_KEY]))
        self.calibration = Calibration(**self.about.get("calibration", {}))
        self._inputs = [each.name for each in self._session.get_inputs()]

    def predict(self, game: BlindGame, encoded: Encoded | None = None) -> Prediction:
        """On the scale of the game's own site. `encoded` spares encoding it again."""
        encoded = encoded or self.encoder.encode(game)
        ratings, *story = self._session.run(
            None, {name: getattr(encoded, name) for name in self._inputs}
        )
        stretch = self.calibration.stretch
        player, mean = stretch.get(range_group(game)) or stretch.get("any") or (1, 1)
        guesses = ratings[:, :1]
        factors = np.array([[player], [player], [mean]], np.float32)
        return Prediction(guesses + (ratings - guesses) * factors, *story)

    def to_other_scale(self, site: Site, speed: str) -> Line | None:
        """None for a model that was trained on one site's games."""
        scales = self.calibration.scales
        fitted = scales.get(speed) or scales.get("blitz") or next(iter(scales.values()), None)
        if not fitted:
            return None
        return Line(*fitted) if site == "lichess" else Line(*fitted).inverse()

    def profile_fit(self, site: Site, speed: str) -> ProfileFit:
        fits = self.calibration.profiles
        fitted = fits.get(f"{site} {speed}") or fits.get(f"{site} any")
        if not fitted:
            raise InputError("This model was not calibrated for profiles on that site.")
        return ProfileFit(**fitted)
