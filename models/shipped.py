"""Where the shipped weights and tables are."""

from pathlib import Path

_FOLDER = Path(__file__).parent / "weights"
DEFAULT_MODEL = _FOLDER / "evidence.onnx"
REFERENCE_MODEL = _FOLDER / "bennett.onnx"
PERCENTILE_TABLES = _FOLDER / "percentiles.json"
PLAYED_LIKE_FIT = _FOLDER / "played_like.json"
YARDSTICK = _FOLDER / "yardstick.json"
ODDS_MODEL = _FOLDER / "odds.json"


def model_path(choice: str | None) -> Path:
    """`choice` is a file, or the name of a shipped model."""
    named = {"default": DEFAULT_MODEL, "reference": REFERENCE_MODEL}
    return named.get(choice or "default") or Path(choice or "").expanduser()
