"""Sums of a table's rows: how categories become vectors."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.board.compiling import compiled, inlined

Floats = NDArray[np.float32]


@inlined
def add_rows(total: Floats, table: Floats, rows: NDArray[Any]) -> None:
    for row in rows:
        for unit in range(len(total)):
            total[unit] += table[row, unit]


@inlined
def filled(bag: NDArray[np.int16]) -> int:
    """A bag of rows ends at its first zero."""
    size = 0
    while size < len(bag) and bag[size]:
        size += 1
    return size


@compiled
def sum_bags(table: Floats, bags: NDArray[np.int16]) -> Floats:
    sums = np.zeros((len(bags), table.shape[1]), np.float32)
    for index in range(len(bags)):
        add_rows(sums[index], table, bags[index, : filled(bags[index])])
    return sums
