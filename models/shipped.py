"""Where the shipped weights are."""

from pathlib import Path

_FOLDER = Path(__file__).parent / "weights"
DEFAULT_MODEL = _FOLDER / "evidence.onnx"
REFERENCE_MODEL = _FOLDER / "bennett.onnx"


def model_path(choice: str | None) -> Path:
    """`choice` is a file, or the name of a shipped model."""
    named = {"default": DEFAULT_MODEL, "reference": REFERENCE_MODEL}
    return named.get(choice or "default") or Path(choice or "").expanduser()
