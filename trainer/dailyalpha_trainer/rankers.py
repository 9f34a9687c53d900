"""The networks that maximise a day's correlation with the target: MLP, GRU and AGRU."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from .encoders import AGRU, GRU, Dense
from .job import Input
from .losses import pearson_loss, top_loss
from .network import Network


class Ranker(Network):
    """An encoding of each stock under a linear head."""

    def __init__(self, encoder: Dense | GRU, top_weight: float) -> None:
        super().__init__()
        self.encoder, self.head, self.top_weight = encoder, nn.Linear(encoder.width, 1), top_weight

    def forward(self, *inputs: Tensor) -> tuple[Tensor]:
        return (self.head(self.encoder(inputs)).reshape(-1),)

    def loss(self, inputs: Sequence[Tensor], target: Tensor) -> Tensor:
        (score,) = self(*inputs)
        loss = pearson_loss(score, target)
        return loss + self.top_weight * top_loss(score, target) if self.top_weight else loss

    def standardise(self, mean: float, deviation: float) -> None:
        """Move scores of that mean and deviation to 0 and 1."""
        with torch.no_grad():
            self.head.weight.div_(deviation)
            self.head.bias.sub_(mean).div_(deviation)


def build_ranker(kind: str, inputs: Sequence[Input], params: Mapping[str, float]) -> Ranker:
    """Return a new network, initialised from PyTorch's global generator."""
    size = int(params["hidden"]), int(params["layers"]), params["dropout"]
    encoder: Dense | GRU
    if kind == "mlp":
        encoder = Dense(sum(each.width for each in inputs), *size)
    else:
        encoder = {"gru": GRU, "agru": AGRU}[kind](sum(each.shape[-1] for each in inputs), *size)
    return Ranker(encoder, params["top_weight"])
