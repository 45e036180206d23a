"""The named arrays that a model file holds beside its network."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

Tables = Mapping[str, NDArray[Any]]
