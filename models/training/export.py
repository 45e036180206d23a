"""Writes a network, its tables and what is known about it as one ONNX file."""

import base64
import io
import json
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from models.onnx_file import ABOUT_KEY, TABLES_KEY
from models.rating.encoding import Encoded
from models.tables import Tables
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
    inputs = {name: torch.from_numpy(getattr(sample, name)) for name in ("plies", "ids", "game")}
    graph = traced(_OneGame(network), inputs, network.outputs, ["game", "ratings"])
    write_whole(path, with_metadata(graph, tables, about))


def traced(
    module: nn.Module, inputs: Mapping[str, Tensor], outputs: Sequence[str], whole: Sequence[str]
) -> onnx.ModelProto:
    """Every input and output has a row for each ply, except those named in `whole`."""
    graph = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but the newer one fixes an LSTM's length.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            graph,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: {0: "ply"} for name in (*inputs, *outputs) if name not in whole},
            opset_version=18,
            dynamo=False,
            # Folding would rename the weights, and `--start-from` finds them by name.
            do_constant_folding=False,
        )
    return onnx.load_from_string(graph.getvalue())


def with_metadata(graph: onnx.ModelProto, tables: Tables, about: dict[str, Any]) -> bytes:
    packed = io.BytesIO()
    np.savez_compressed(packed, allow_pickle=False, **tables)
    encoded_tables = base64.b64encode(packed.getvalue()).decode()
    onnx.helper.set_model_props(graph, {ABOUT_KEY: json.dumps(about), TABLES_KEY: encoded_tables})
    content: bytes = graph.SerializeToString()
    return content


def weights_in(content: bytes) -> dict[str, Tensor]:
    """An exported network's weights, under the names that torch gave them."""
    return {
        each.name.removeprefix("network."): torch.tensor(onnx.numpy_helper.to_array(each)).float()
        for each in onnx.load_from_string(content).graph.initializer
    }


@torch.no_grad()
def load_widened(network: nn.Module, weights: Mapping[str, Tensor]) -> None:
    """Where a layer has gained inputs or outputs since, they start at zero and change nothing."""
    for name, own in network.state_dict().items():
        if (given := weights.get(name)) is not None:
            own.zero_()[tuple(map(slice, given.shape))] = given
