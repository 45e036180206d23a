"""Sums bags of embeddings. On a CPU, torch's own backward pass would take most of a step."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from models.board.compiling import compiled
from models.board.sums import Floats, filled, sum_bags


def summed(table: Tensor, bags: Tensor) -> Tensor:
    flat = bags.flatten(0, -2)
    if table.is_cuda:
        sums = functional.embedding_bag(flat.long(), table, mode="sum", padding_idx=0)
    else:
        sums = _Summed.apply(table, flat)  # type: ignore[no-untyped-call]
    return sums.view(*bags.shape[:-1], -1)


class _Summed(torch.autograd.Function):
    """Adds straight into the table's gradient, which spares a copy as large as the table."""

    @staticmethod
    def forward(context: Any, table: Tensor, bags: Tensor) -> Tensor:
        context.table, context.bags = table, bags
        return torch.from_numpy(sum_bags(table.detach().numpy(), bags.numpy()))

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, None]:
        table = context.table
        if table.grad is None:
            table.grad = torch.zeros_like(table)
        _spread(table.grad.numpy(), context.bags.numpy(), gradient.contiguous().numpy())
        return None, None


@compiled
def _spread(table: Floats, bags: NDArray[np.int16], gradients: Floats) -> None:
    for index in range(len(bags)):
        gradient = gradients[index]
        for row in bags[index, : filled(bags[index])]:
            for unit in range(len(gradient)):
                table[row, unit] += gradient[unit]
