"""A trained model's file, read back so that training can go on from it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor

from games.errors import InputError
from models.rating.encoders import Design
from models.rating.encoding import Tables
from models.rating.model import TABLES_KEY, RatingModel, unpack_tables
from models.training.networks.base import Network


@dataclass(frozen=True)
class EarlierModel:
    """`habits` are the move-choice tables, whose columns the weights have learnt to read."""

    path: Path
    about: dict[str, Any]
    weights: dict[str, Tensor]
    habits: Tables

    def load_into(self, network: Network) -> None:
        if any(name not in self.weights for name, _ in network.named_parameters()):
            raise InputError(f"{self.path} does not hold weights that can be trained further.")
        network.load_state_dict(self.weights, strict=False)


def read_earlier_model(path: Path, design: Design) -> EarlierModel:
    about = RatingModel(path).about
    if about["design"] != design:
        raise InputError(f"{path} is of another design. Add --design {about['design']}.")
    model = onnx.load(path)
    weights = {
        each.name.removeprefix("network."): torch.tensor(onnx.numpy_helper.to_array(each))
        for each in model.graph.initializer
    }
    tables = unpack_tables(next(p.value for p in model.metadata_props if p.key == TABLES_KEY))
    habits = {name: each for name, each in tables.items() if name.startswith("habit_")}
    return EarlierModel(path, about, weights, habits)
