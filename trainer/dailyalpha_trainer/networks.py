"""The networks. Each takes one tensor [stocks, ...shape] an input and gives scores [stocks]."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from .job import Input
from .recurrence import states_of


class Network(nn.Module):
    """An encoding of each stock under a linear head."""

    head: nn.Linear

    def encode(self, inputs: Sequence[Tensor]) -> Tensor:
        raise NotImplementedError

    def forward(self, *inputs: Tensor) -> Tensor:
        score: Tensor = self.head(self.encode(inputs))
        return score.reshape(-1)


class MLP(Network):
    """Dense layers over the flattened inputs, with batch norm before each activation."""

    def __init__(self, width: int, hidden: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.body = nn.Sequential()
        for layer in range(layers):
            dense = nn.Linear(hidden if layer else width, hidden, bias=False)
            self.body.extend([dense, nn.BatchNorm1d(hidden), nn.ReLU(), nn.Dropout(dropout)])
        self.head = nn.Linear(hidden, 1)

    def encode(self, inputs: Sequence[Tensor]) -> Tensor:
        encoded: Tensor = self.body(_join([each.flatten(1) for each in inputs]))
        return encoded


class GRU(Network):
    """The last state of a GRU over inputs [stocks, steps, channels], oldest step first."""

    def __init__(self, channels: int, hidden: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.gru = nn.GRU(channels, hidden, layers, batch_first=True, dropout=dropout if layers > 1 else 0)
        self.dropout = nn.Dropout(dropout)
        self.head = nn.Linear(hidden, 1)

    def encode(self, inputs: Sequence[Tensor]) -> Tensor:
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
        self.head = nn.Linear(2 * hidden, 1)

    def pool(self, states: Tensor) -> Tensor:
        weights = torch.softmax(self.attention(states), dim=1)
        return torch.cat([(weights * states).sum(dim=1), states[:, -1]], dim=1)

    def pool_stocks_last(self, states: Tensor) -> Tensor:
        w, b, v = self.attention.parameters()
        steps = len(states)
        keys = torch.baddbmm(b[:, None], w.expand(steps, -1, -1), states).tanh_()
        weights = torch.softmax(torch.bmm(v.expand(steps, -1, -1), keys), dim=0)
        return torch.cat([(weights * states).sum(dim=0), states[-1]])


def build(kind: str, inputs: Sequence[Input], params: Mapping[str, float]) -> Network:
    """Return a new network, initialised from PyTorch's global generator."""
    size = int(params["hidden"]), int(params["layers"]), params["dropout"]
    if kind == "mlp":
        return MLP(sum(each.width for each in inputs), *size)
    return {"gru": GRU, "agru": AGRU}[kind](sum(each.shape[-1] for each in inputs), *size)


def _join(tensors: Sequence[Tensor]) -> Tensor:
    return tensors[0] if len(tensors) == 1 else torch.cat(list(tensors), dim=-1)
