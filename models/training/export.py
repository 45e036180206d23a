"""Writes a network, its tables and what is known about it as one ONNX file."""

import base64
import io
import json
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from models.rating.encoding import Encoded, Tables
from models.rating.model import ABOUT_KEY, TABLES_KEY
from models.training.networks.base import Network
from models.training.running import write_whole


class _OneGame(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, plies: Tensor, ids: Tensor, game: Tensor) -> tuple[Tensor, ...]:
        return self.network.serve(plies, ids, game)


def export(
    network: Network, sample: Encoded, tables: Tables, about: dict[str, Any], path: Path
) -> None:
    graph = io.BytesIO()
    per_ply = ["plies", "ids", *network.outputs[1:]]
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but the newer one fixes an LSTM's length.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            _OneGame(network).eval(),
            tuple(torch.from_numpy(part) for part in (sample.plies, sample.ids, sample.game)),
            graph,  # type: ignore[arg-type]
            input_names=["plies", "ids", "game"],
            output_names=list(network.outputs),
            dynamic_axes={name: {0: "ply"} for name in per_ply},
            opset_version=18,
            dynamo=False,
            # Folding would rename the weights, and `--start-from` finds them by name.
            do_constant_folding=False,
        )
    model = onnx.load_from_string(graph.getvalue())
    packed = io.BytesIO()
    np.savez_compressed(packed, allow_pickle=False, **tables)
    encoded_tables = base64.b64encode(packed.getvalue()).decode()
    onnx.helper.set_model_props(model, {ABOUT_KEY: json.dumps(about), TABLES_KEY: encoded_tables})
    write_whole(path, model.SerializeToString())
