"""Losses over one day's cross-section."""

import torch
from torch import Tensor


def pearson_loss(score: Tensor, target: Tensor) -> Tensor:
    """Return minus the Pearson correlation. A constant score gives 0 and a finite gradient."""
    score = score - score.mean()
    target = target - target.mean()
    return -(score * target).mean() * torch.rsqrt(score.square().mean() * target.square().mean() + 1e-12)
