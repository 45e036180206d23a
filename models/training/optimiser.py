"""Muon for hidden matrices: in a few epochs it gets much further than Adam alone.

torch has a Muon, but it always works in bfloat16, which most CPUs emulate slowly.
"""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

_SMALLEST_SIDE = 32
# Twice as fast where the processor has it, and far slower where it is emulated.
HAS_BFLOAT16 = torch.cuda.is_available() or torch.cpu._is_avx512_bf16_supported()


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for matrix in group["params"]:
                momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
                momentum.lerp_(matrix.grad, 0.05)
                update = _orthogonal(matrix.grad.lerp(momentum, 0.95))
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                # Sized like Adam's update, so that one learning rate serves both.
                matrix.sub_(update, alpha=group["lr"] * 0.2 * max(matrix.shape) ** 0.5)


def optimisers(
    network: nn.Module, rate: float, weight_decay: float, *, muon: bool
) -> list[torch.optim.Optimizer]:
    matrices = [
        weight
        for layer in network.modules()
        if muon and isinstance(layer, nn.Linear | nn.LSTM)
        for weight in layer.parameters()
        if weight.ndim == 2 and min(weight.shape) >= _SMALLEST_SIDE
    ]
    rest = [each for each in network.parameters() if not any(each is one for one in matrices)]
    groups = [
        {"params": [each for each in rest if each.ndim > 1], "weight_decay": weight_decay},
        {"params": [each for each in rest if each.ndim == 1], "weight_decay": 0.0},
    ]
    adam = torch.optim.AdamW(groups, rate, fused=True)
    return [adam, Muon(matrices, rate, weight_decay)] if matrices else [adam]


def _orthogonal(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps that bring every singular value near 1."""
    is_tall = matrix.shape[0] > matrix.shape[1]
    wide = matrix.T if is_tall else matrix
    wide = wide / (torch.linalg.norm(wide) + 1e-7)
    wide = wide.bfloat16() if HAS_BFLOAT16 else wide
    for _ in range(5):
        gram = wide @ wide.T
        polynomial = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        wide = torch.addmm(wide, polynomial, wide, beta=3.4445)
    result: Tensor = wide.T if is_tall else wide
    return result.float()
