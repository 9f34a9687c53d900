"""FactorVAE's feature extractor, which gives each stock's encoding e."""

import math
from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from .encoders import GRU, Dense, Residual
from .job import Input
from .peers import Peers


def is_styles(each: Input) -> bool:
    return each.name.endswith("styles")


class MarketState(nn.Module):
    """A GRU for each of the market's sequences. Joined, they map to latent states to which each stock attends."""

    def __init__(self, inputs: Sequence[Input], stock_width: int, states: int, width: int) -> None:
        super().__init__()
        self.readers = nn.ModuleList(nn.GRU(each.shape[1], width // 2 + 1, batch_first=True) for each in inputs)
        self.states, self.width = nn.Linear(len(inputs) * (width // 2 + 1), states * width), width
        self.query = nn.Linear(stock_width, width)

    def forward(self, market: Sequence[Tensor], encoded: Tensor) -> Tensor:
        read = [reader(sequence)[0][:, -1] for reader, sequence in zip(self.readers, market, strict=True)]
        states = self.states(torch.cat(read, dim=1)).reshape(-1, self.width)
        attended: Tensor = torch.softmax(self.query(encoded) @ states.T / math.sqrt(self.width), dim=1) @ states
        return attended


class Extractor(nn.Module):
    """A residual MLP for each signature branch or flat input, and a GRU for each sequence of days.

    They are joined and adjusted by related stocks: those with similar styles, or without styles a similar encoding.
    """

    def __init__(self, inputs: Sequence[Input], params: Mapping[str, float]) -> None:
        super().__init__()
        hidden, layers, dropout = int(params["hidden"]), int(params["layers"]), params["dropout"]
        self.styles = [i for i, each in enumerate(inputs) if is_styles(each)]
        self.market = [i for i, each in enumerate(inputs) if each.per_day]
        # For each branch its input, and the row of it if that holds several signatures.
        self.sources: list[tuple[int, int | None]] = []
        branches: list[GRU | Residual] = []
        for i, each in enumerate(inputs):
            if each.per_day:
                continue
            if each.name == "signature":
                self.sources += [(i, row) for row in range(each.shape[0])]
                branches += [Residual(each.shape[1], hidden, layers, dropout) for _ in range(each.shape[0])]
            else:
                self.sources.append((i, None))
                sequence = len(each.shape) == 2
                branches.append((GRU if sequence else Residual)(each.shape[-1], hidden, layers, dropout))
        self.branches = nn.ModuleList(branches)
        self.join = Dense(len(branches) * hidden, hidden, 1, 0)
        self.peers = Peers(sum(inputs[i].width for i in self.styles) or hidden, hidden, int(params["prototypes"]))
        self.width = hidden
        if self.market:
            sequences = [inputs[i] for i in self.market]
            self.market_state = MarketState(sequences, hidden, int(params["states"]), int(params["state_width"]))
            self.width += self.market_state.width

    def forward(self, inputs: Sequence[Tensor]) -> Tensor:
        parts = [
            branch([inputs[i] if row is None else inputs[i][:, row]])
            for branch, (i, row) in zip(self.branches, self.sources, strict=True)
        ]
        joined = self.join(parts)
        keys = torch.cat([inputs[i] for i in self.styles], dim=1) if self.styles else joined
        encoded: Tensor = self.peers(joined, keys)
        if not self.market:
            return encoded
        return torch.cat([encoded, self.market_state([inputs[i] for i in self.market], encoded)], dim=1)
