"""A trained model's file, read back so that training can go on from it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from torch import Tensor

from games.errors import InputError
from models.rating.encoders import Design
from models.rating.model import RatingModel
from models.training.export import load_widened, weights_in
from models.training.networks.base import Network


@dataclass(frozen=True)
class EarlierModel:
    path: Path
    about: dict[str, Any]
    weights: dict[str, Tensor]

    def load_into(self, network: Network) -> None:
        needed = (name for name, _ in network.named_parameters())
        if any(name not in (*self.weights, *network.newer_weights) for name in needed):
            raise InputError(f"{self.path} does not hold weights that can be trained further.")
        load_widened(network, self.weights)


def read_earlier_model(path: Path, design: Design) -> EarlierModel:
    about = RatingModel(path).about
    if about["design"] != design:
        raise InputError(f"{path} is of another design. Add --design {about['design']}.")
    if about["format"] == 1:
        raise InputError(f"{path} is too old to train further. Start from 'default' instead.")
    return EarlierModel(path, about, weights_in(path.read_bytes()))
