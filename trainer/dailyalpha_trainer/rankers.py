"""The networks that maximise a day's correlation with the target: MLP, GRU, AGRU, and a fusion of the first two."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from .encoders import AGRU, GRU, Dense
from .job import Input
from .losses import pearson_loss, top_loss
from .network import Network
from .peers import Peers


class Ranker(Network):
    """An encoding of each stock under a linear head."""

    def __init__(self, encoder: "Dense | GRU | Fusion", top_weight: float) -> None:
        super().__init__()
        self.encoder, self.head, self.top_weight = encoder, nn.Linear(encoder.width, 1), top_weight
        self.stocks_interact = isinstance(encoder, Fusion) and encoder.peers is not None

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


class Fusion(nn.Module):
    """A GRU for each sequence of days and a dense layer over the other inputs, mixed by one more."""

    def __init__(self, inputs: Sequence[Input], params: Mapping[str, float]) -> None:
        super().__init__()
        width, dropout = int(params["width"]), params["dropout"]
        self.groups = [[i] for i, each in enumerate(inputs) if len(each.shape) == 2]
        parts: list[GRU | Dense] = [
            GRU(inputs[i].shape[1], int(params["hidden"]), int(params["layers"]), 0) for (i,) in self.groups
        ]
        if flat := [i for i, each in enumerate(inputs) if len(each.shape) != 2]:
            self.groups.append(flat)
            parts.append(Dense(sum(inputs[i].width for i in flat), width, 1, dropout))
        self.parts, self.width = nn.ModuleList(parts), max(1, width // 2)
        joined = sum(part.width for part in parts)
        self.mix = Dense(joined, self.width, 1, 0)
        self.peers = Peers(joined, self.width, int(params["prototypes"])) if params["prototypes"] else None

    def forward(self, inputs: Sequence[Tensor]) -> Tensor:
        parts = [part([inputs[i] for i in group]) for part, group in zip(self.parts, self.groups, strict=True)]
        joined = torch.cat(parts, dim=1)
        encoded: Tensor = self.mix([joined])
        return encoded if self.peers is None else self.peers(encoded, joined)


def build_ranker(kind: str, inputs: Sequence[Input], params: Mapping[str, float]) -> Ranker:
    """Return a new network, initialised from PyTorch's global generator."""
    size = int(params["hidden"]), int(params["layers"]), params["dropout"]
    encoder: Dense | GRU | Fusion
    if kind == "fusion":
        encoder = Fusion(inputs, params)
    elif kind == "mlp":
        encoder = Dense(sum(each.width for each in inputs), *size)
    else:
        encoder = {"gru": GRU, "agru": AGRU}[kind](sum(each.shape[-1] for each in inputs), *size)
    return Ranker(encoder, params["top_weight"])
