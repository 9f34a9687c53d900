"""FactorVAE: returns as alpha plus exposures times latent factors, whose prior is learnt from their posterior."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from .extractor import Extractor
from .job import Input
from .losses import divergence, ranking_hinge, reconstruction_loss
from .network import Network


class Normal(NamedTuple):
    mean: Tensor
    deviation: Tensor


class Reading(NamedTuple):
    """What a model makes of a day whose returns it is shown."""

    prior: Normal  # of the factors
    posterior: Normal
    predicted: Normal  # of the returns, from the prior
    reconstructed: Normal  # and from the posterior


def _normal(halves: Tensor) -> Normal:
    mean, spread = halves.unbind(dim=1)
    return Normal(mean, softplus(spread) + 1e-2)


class FactorVAE(Network):
    """With inputs that serve the whole day, this is the market-state variant."""

    outputs = ("score", "deviation")
    stocks_interact = True

    def __init__(self, inputs: Sequence[Input], params: Mapping[str, float]) -> None:
        super().__init__()
        self.extractor = Extractor(inputs, params)
        width, hidden = self.extractor.width, int(params["hidden"])
        factors, portfolios = int(params["factors"]), int(params["portfolios"])
        self.ranking_weight, self.divergence_weight = params["ranking"], params["divergence"]
        self.portfolios = nn.Linear(width, portfolios, bias=False)
        self.posterior_head = nn.Linear(portfolios, 2 * factors)
        self.queries = nn.Linear(width, factors, bias=False)
        self.prior_head = nn.Sequential(nn.Linear(width, hidden), nn.LeakyReLU(), nn.Linear(hidden, 2))
        self.alpha = nn.Sequential(nn.Linear(width, hidden // 2 + 1), nn.LeakyReLU(), nn.Linear(hidden // 2 + 1, 2))
        self.beta = nn.Linear(width, factors)

    def forward(self, *inputs: Tensor) -> Normal:
        encoded = self.extractor(inputs)
        return self._decode(_normal(self.alpha(encoded)), self._exposures(encoded), self._prior(encoded))

    def read(self, inputs: Sequence[Tensor], target: Tensor) -> Reading:
        encoded = self.extractor(inputs)
        weights = torch.softmax(self.portfolios(encoded), dim=0)  # over stocks
        posterior, prior = _normal(self.posterior_head(target @ weights).reshape(-1, 2)), self._prior(encoded)
        alpha, beta = _normal(self.alpha(encoded)), self._exposures(encoded)
        return Reading(prior, posterior, self._decode(alpha, beta, prior), self._decode(alpha, beta, posterior))

    def loss(self, inputs: Sequence[Tensor], target: Tensor) -> Tensor:
        reading = self.read(inputs, target)
        return (
            reconstruction_loss(*reading.reconstructed, target)
            # On the prior's path, which is the one that scores: the posterior has seen the returns.
            + self.ranking_weight * ranking_hinge(reading.predicted.mean, target)
            + self.divergence_weight * divergence(*reading.posterior, *reading.prior)
        )

    def _prior(self, encoded: Tensor) -> Normal:
        attention = torch.softmax(self.queries(encoded) / math.sqrt(self.extractor.width), dim=0)
        return _normal(self.prior_head(attention.T @ encoded))

    def _exposures(self, encoded: Tensor) -> Tensor:
        exposures: Tensor = self.beta(encoded) / math.sqrt(self.beta.out_features)
        return exposures

    @staticmethod
    def _decode(alpha: Normal, beta: Tensor, factors: Normal) -> Normal:
        variance = alpha.deviation.square() + (beta * factors.deviation).square().sum(dim=1)
        return Normal(alpha.mean + (beta * factors.mean).sum(dim=1), variance.sqrt())
