"""Encoders of single stocks. Each takes some tensors [stocks, ...shape] and gives [stocks, width]."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .recurrence import states_of


class Dense(nn.Module):
    """Dense layers over the flattened inputs, with batch norm before each activation."""

    def __init__(self, inputs: int, hidden: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.body, self.width = nn.Sequential(), hidden
        for layer in range(layers):
            dense = nn.Linear(hidden if layer else inputs, hidden, bias=False)
            self.body.extend([dense, nn.BatchNorm1d(hidden), nn.ReLU(), nn.Dropout(dropout)])

    def forward(self, inputs: Sequence[Tensor]) -> Tensor:
        encoded: Tensor = self.body(_join([each.flatten(1) for each in inputs]))
        return encoded


class Residual(nn.Module):
    """A dense layer over the flattened inputs, and blocks that each add to it."""

    def __init__(self, inputs: int, hidden: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.entry, self.width = Dense(inputs, hidden, 1, dropout), hidden
        self.blocks = nn.ModuleList(Dense(hidden, hidden, 1, dropout) for _ in range(layers))

    def forward(self, inputs: Sequence[Tensor]) -> Tensor:
        encoded: Tensor = self.entry(inputs)
        for block in self.blocks:
            encoded = encoded + block([encoded])
        return encoded


class GRU(nn.Module):
    """The last state of a GRU over inputs [stocks, steps, channels], oldest step first."""

    def __init__(self, channels: int, hidden: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.gru = nn.GRU(channels, hidden, layers, batch_first=True, dropout=dropout if layers > 1 else 0)
        self.dropout = nn.Dropout(dropout)
        self.width = hidden

    def forward(self, inputs: Sequence[Tensor]) -> Tensor:
        sequences = _join(inputs)
        # Only the fit takes the quicker way. Validation, probes and export see PyTorch's own GRU.
        if self.training and sequences.is_cpu:
            pooled = self.pool_stocks_last(states_of(self.gru, sequences)).T
        else:
            pooled = self.pool(self.gru(sequences)[0])
        encoded: Tensor = self.dropout(pooled)
        return encoded

    def pool(self, states: Tensor) -> Tensor:
        """Reduce states [stocks, steps, hidden] to [stocks, width]."""
        return states[:, -1]

    def pool_stocks_last(self, states: Tensor) -> Tensor:
        """Reduce states [steps, hidden, stocks] to [width, stocks], as pool does."""
        return states[-1]


class AGRU(GRU):
    """A GRU whose last state is joined by all its states, weighted by a softmax over time of v.tanh(W h + b)."""

    def __init__(self, channels: int, hidden: int, layers: int, dropout: float) -> None:
        super().__init__(channels, hidden, layers, dropout)
        self.attention = nn.Sequential(nn.Linear(hidden, hidden), nn.Tanh(), nn.Linear(hidden, 1, bias=False))
        self.width = 2 * hidden

    def pool(self, states: Tensor) -> Tensor:
        weights = torch.softmax(self.attention(states), dim=1)
        return torch.cat([(weights * states).sum(dim=1), states[:, -1]], dim=1)

    def pool_stocks_last(self, states: Tensor) -> Tensor:
        w, b, v = self.attention.parameters()
        steps = len(states)
        keys = torch.baddbmm(b[:, None], w.expand(steps, -1, -1), states).tanh_()
        weights = torch.softmax(torch.bmm(v.expand(steps, -1, -1), keys), dim=0)
        return torch.cat([(weights * states).sum(dim=0), states[-1]])


def _join(tensors: Sequence[Tensor]) -> Tensor:
    return tensors[0] if len(tensors) == 1 else torch.cat(list(tensors), dim=-1)
