"""Distributions over the grid of levels, a row for each game, in the networks' units."""

import torch
from torch import Tensor

from models.rating.crowds import GRID, STEP
from models.training.networks.base import CENTRE, UNIT

_LEVELS, _STEP = torch.from_numpy((GRID - CENTRE) / UNIT), STEP / UNIT
# Student's t: now and then a game is nothing like its players.
_FREEDOM = 20
_LEAST_DOUBT = 0.1


def log_likelihood(likeliest: Tensor, doubt: Tensor) -> Tensor:
    miss = (_LEVELS.to(doubt.device) - likeliest) / (doubt + _LEAST_DOUBT)
    return -(_FREEDOM + 1) / 2 * torch.log(1 + miss * miss / _FREEDOM)


def expected(logits: Tensor) -> Tensor:
    return logits.softmax(-1) @ _LEVELS.to(logits.device)[:, None]


def central_range(logits: Tensor) -> Tensor:
    """The 10% and 90% points. Each level's share is spread evenly over its step."""
    shares = logits.softmax(-1)[:, None]
    wanted = torch.tensor([[0.1], [0.9]], device=logits.device)
    covered = ((wanted - shares.cumsum(-1) + shares) / (shares + 1e-9)).clamp(0, 1)
    return float(_LEVELS[0]) + _STEP * (covered.sum(-1) - 0.5)


def surprise(logits: Tensor, truth: Tensor) -> Tensor:
    nearness = (1 - (_LEVELS.to(truth.device) - truth[:, None]).abs() / _STEP).clamp(min=0)
    return -(logits.log_softmax(-1) * nearness).sum(-1).mean()
