"""Writes the move network as an ONNX file, and reads one back."""

from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from models.moves import categories, circumstances
from models.moves.categories import SLOTS
from models.moves.model import DESIGN, embeddings
from models.moves.shortlist import PRIORS
from models.onnx_file import OnnxFile
from models.rating.model import FORMAT
from models.tables import Tables
from models.training.export import load_widened, traced, weights_in, with_metadata
from models.training.moves.network import MoveNetwork, slot_marks

_EMBEDDINGS = ("board_table", "move_table")


class _OneGame(nn.Module):
    def __init__(self, network: MoveNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(
        self,
        board: Tensor,
        moves: Tensor,
        priors: Tensor,
        totals: Tensor,
        played_slot: Tensor,
        situations: Tensor,
        levels: Tensor,
    ) -> tuple[Tensor, ...]:
        shut, played = slot_marks(totals, played_slot)
        reading = self.network.read(board, moves, priors, shut, played)
        slots, times = self.network.foresee(reading, shut, played, situations, levels)
        return slots, times, reading.hints, reading.opinions


def move_file(network: MoveNetwork, known: Tables, about: dict[str, Any]) -> bytes:
    """Embeddings are stored as bytes and other weights as half floats, to keep the file small."""
    plies, questions = 3, 2 * len(circumstances.LEVELS)
    inputs = {
        "board": torch.zeros(plies, network.board_table.shape[1]),
        "moves": torch.zeros(plies, SLOTS, network.move_table.shape[1]),
        "priors": torch.zeros(plies, SLOTS, PRIORS),
        "totals": torch.ones(plies, dtype=torch.long),
        "played_slot": torch.zeros(plies, dtype=torch.long),
        "situations": torch.zeros(plies, questions, circumstances.COLUMNS),
        "levels": torch.zeros(plies, questions),
    }
    graph = traced(_OneGame(network), inputs, ("slots", "times", "hints", "opinions"), ())
    _halve_weights(graph.graph)
    tables = dict(known)
    for name in _EMBEDDINGS:
        table = network.get_parameter(name).detach().numpy()
        scales = (np.abs(table).max(1) / 63).clip(1e-4).astype(np.float16)
        tables[name] = (table / scales[:, None]).round().astype(np.int8)
        tables[f"{name}_scales"] = scales
    kind = {"format": FORMAT, "design": DESIGN, "encoder_version": categories.VERSION}
    return with_metadata(graph, tables, kind | about)


def read_move_file(content: bytes) -> tuple[MoveNetwork, Tables, dict[str, Any]]:
    """The network, its tables and what is known about it."""
    file = OnnxFile(content, "The move model")
    tables = file.tables()
    weights = {name.removesuffix(".half"): each for name, each in weights_in(content).items()}
    weights |= {name: torch.from_numpy(embeddings(tables, name)) for name in _EMBEDDINGS}
    network = MoveNetwork(**file.about["recipe"]["shape"])
    load_widened(network, weights)
    known = {name: each for name, each in tables.items() if not name.startswith(_EMBEDDINGS)}
    return network, known, file.about


def _halve_weights(graph: onnx.GraphProto) -> None:
    """onnxruntime widens them again once, as it loads the file."""
    for weight in graph.initializer:
        name, half = weight.name, onnx.numpy_helper.to_array(weight).astype(np.float16)
        weight.CopyFrom(onnx.numpy_helper.from_array(half, f"{name}.half"))
        widen = onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT)
        graph.node.insert(0, widen)
