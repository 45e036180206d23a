"""Opens our ONNX files, whose metadata say what they are and hold their tables."""

import base64
import io
import json
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from games.errors import InputError
from models.tables import Tables

ABOUT_KEY, TABLES_KEY = "guesselo", "guesselo.tables"


def unpack_tables(packed: str) -> Tables:
    with np.load(io.BytesIO(base64.b64decode(packed))) as tables:
        return dict(tables)


def read_model_file(path: Path) -> bytes:
    if not path.is_file():
        raise InputError(f"There is no model file at {path}.")
    return path.read_bytes()


class OnnxFile:
    """Runs on one thread: workers are many, and games are small."""

    def __init__(self, content: bytes, name: Path | str) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no narrower base.
            raise InputError(f"{name} is not an ONNX model that can be loaded.") from error
        metadata = self._session.get_modelmeta().custom_metadata_map
        if ABOUT_KEY not in metadata:
            raise InputError(f"{name} was not made by `guesselo train`.")
        self.about: dict[str, Any] = json.loads(metadata[ABOUT_KEY])
        self._inputs = [each.name for each in self._session.get_inputs()]

    def tables(self) -> Tables:
        return unpack_tables(self._session.get_modelmeta().custom_metadata_map[TABLES_KEY])

    def run(self, **inputs: Any) -> list[Any]:
        """Inputs that the graph does not use are left out."""
        outputs: list[Any] = self._session.run(None, {name: inputs[name] for name in self._inputs})
        return outputs
