"""The adversarial and the regime variants of FactorVAE."""

import copy
from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from .factor_vae import FactorVAE, Normal
from .job import Input
from .losses import divergence, ranking_hinge
from .network import Network, Turn

# The weights' turn runs both predictors and reaches back to their inputs, so it costs more than the other two together.
_WEIGHTS_EVERY = 4


class Adversarial(Network):
    """Weighs the features so that knowing the market's state changes as little as possible.

    Scoring uses only the weights and the base model, so the market's inputs are not in the exported graph.
    """

    outputs, stocks_interact = FactorVAE.outputs, True

    def __init__(self, inputs: Sequence[Input], params: Mapping[str, float]) -> None:
        super().__init__()
        self.of_stocks = [i for i, each in enumerate(inputs) if not each.per_day]
        of_stocks = [inputs[i] for i in self.of_stocks]
        self.logits = nn.ParameterList(torch.zeros(each.shape) for each in of_stocks)
        self.base = FactorVAE(of_stocks, params)
        self.informed = FactorVAE([*of_stocks, *(each for each in inputs if each.per_day)], params)

    def forward(self, *inputs: Tensor) -> Normal:
        predicted: Normal = self.base(*self._weighted(inputs))
        return predicted

    def turns(self) -> list[Turn]:
        return [
            Turn(list(self.logits), self._gap, _WEIGHTS_EVERY),
            Turn(list(self.informed.parameters()), lambda x, y: self.informed.loss(self._fixed(x) + self._day(x), y)),
            Turn(list(self.base.parameters()), lambda x, y: self.base.loss(self._fixed(x), y)),
        ]

    def _weighted(self, inputs: Sequence[Tensor]) -> list[Tensor]:
        # Normalised, or the gap would be closed by weighing everything at nothing.
        weights = [torch.sigmoid(logits) for logits in self.logits]
        return [inputs[i] * (w / w.square().mean().sqrt()) for i, w in zip(self.of_stocks, weights, strict=True)]

    def _fixed(self, inputs: Sequence[Tensor]) -> list[Tensor]:
        with torch.no_grad():
            return self._weighted(inputs)

    def _day(self, inputs: Sequence[Tensor]) -> list[Tensor]:
        return [each for i, each in enumerate(inputs) if i not in self.of_stocks]

    def _gap(self, inputs: Sequence[Tensor], target: Tensor) -> Tensor:
        weighted = self._weighted(inputs)
        base, informed = self.base.read(weighted, target), self.informed.read(weighted + self._day(inputs), target)
        return (
            (base.reconstructed.mean - informed.reconstructed.mean).square().mean()
            + ranking_hinge(base.predicted.mean, informed.predicted.mean.detach())
            + divergence(*informed.prior, *base.prior)
            + divergence(*informed.posterior, *base.posterior)
        )


class Regimes(Network):
    """One base model until it is split, and then a copy for each regime, blended by the day's regime weights."""

    outputs, stocks_interact = FactorVAE.outputs, True

    def __init__(self, inputs: Sequence[Input], params: Mapping[str, float]) -> None:
        super().__init__()
        self.weights_at = next(i for i, each in enumerate(inputs) if each.per_day)
        self.regimes = inputs[self.weights_at].width
        self.base = FactorVAE([each for each in inputs if not each.per_day], params)
        self.copies = nn.ModuleList()

    def forward(self, *inputs: Tensor) -> Normal:
        models = self.copies or [self.base]
        means, deviations = (torch.stack(each) for each in zip(*(m(*self._own(inputs)) for m in models), strict=True))
        # Any input gives a mixture, the random ones of probes too.
        weights = inputs[self.weights_at].reshape(-1, 1)[: len(models)].abs() + 1e-6
        weights = weights / weights.sum()
        mean = (weights * means).sum(dim=0)
        return Normal(mean, (weights * (deviations.square() + (means - mean).square())).sum(dim=0).sqrt())

    def loss(self, inputs: Sequence[Tensor], target: Tensor) -> Tensor:
        return self.base.loss(self._own(inputs), target)

    def split(self) -> list[Turn]:
        """Copy the base model for each regime, and return what fine-tunes each copy."""
        copies = [copy.deepcopy(self.base) for _ in range(self.regimes)]
        self.copies.extend(copies)
        return [self._turn_of(model) for model in copies]

    def _turn_of(self, model: FactorVAE) -> Turn:
        return Turn(list(model.parameters()), lambda inputs, target: model.loss(self._own(inputs), target))

    def _own(self, inputs: Sequence[Tensor]) -> list[Tensor]:
        return [each for i, each in enumerate(inputs) if i != self.weights_at]
