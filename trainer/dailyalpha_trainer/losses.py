"""Losses over one day's cross-section."""

import torch
from torch import Tensor

# About the top tenth of normal scores.
_TOP_STARTS_AT = 1.3


def pearson_loss(score: Tensor, target: Tensor) -> Tensor:
    """Return minus the Pearson correlation. A constant score gives 0 and a finite gradient."""
    return -(_standardise(score) * _standardise(target)).mean()


def top_loss(score: Tensor, target: Tensor) -> Tensor:
    """Return minus the mean standardised target of the best-scored stocks, chosen softly."""
    held = torch.sigmoid(3 * (_standardise(score) - _TOP_STARTS_AT))
    return -(held * _standardise(target)).sum() / held.sum()


def ranking_hinge(score: Tensor, target: Tensor, shifts: int = 4) -> Tensor:
    """Return the mean hinge of pairs whose scores are not apart by 1 in the targets' order, weighted by their gap.

    Each stock is paired with a few others at random, so the cost is linear in the stocks.
    """
    partners = torch.randint(len(score), (shifts, len(score)), device=score.device)
    gap = target - target[partners]
    return (gap.abs() * torch.relu(1 - gap.sign() * (score - score[partners]))).mean()


def reconstruction_loss(mean: Tensor, deviation: Tensor, target: Tensor) -> Tensor:
    """Return the negative normal log-likelihood, less its constant. The best stocks weigh up to twice the worst."""
    weight = 1 + torch.special.ndtr(target)
    loss: Tensor = (weight * (deviation.log() + ((target - mean) / deviation).square() / 2)).sum() / weight.sum()
    return loss


def divergence(mean: Tensor, deviation: Tensor, from_mean: Tensor, from_deviation: Tensor) -> Tensor:
    """Return KL(first ‖ second) of two diagonal normals, as a mean over their dimensions."""
    ratio = deviation / from_deviation
    return ((ratio.square() + ((mean - from_mean) / from_deviation).square() - 1) / 2 - ratio.log()).mean()


def _standardise(x: Tensor) -> Tensor:
    x = x - x.mean()
    return x * torch.rsqrt(x.square().mean() + 1e-12)
