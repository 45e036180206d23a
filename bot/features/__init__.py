"""A package for each feature, and the one list of them."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from bot.core.feature import Features

if TYPE_CHECKING:
    from typer import Typer

# Each uses only those before it.
NAMES = (
    "servers",
    "host_log",
    "accounts",
    "analysis",
    "players",
    "practice",
    "pool",
    "rounds",
    "submissions",
    "duels",
    "seasons",
    "ladder",
    "shows",
    "troubles",
    "hosting",
)


def load_features() -> Features:
    return Features(import_module(f"{__name__}.{name}.feature").FEATURE for name in NAMES)


def terminal_commands() -> list["Typer"]:
    """Without the rest of their features, so that `guesselo --help` is quick."""
    rooms = (f"{__name__}.{name}.terminal" for name in NAMES)
    return [import_module(room).commands for room in rooms if find_spec(room)]
