"""Keeps a network from reading features that it never saw vary."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from .days import Day
from .network import Network


class _Masked(Network):
    def __init__(self, inner: Network, masks: Sequence[Tensor | None]) -> None:
        super().__init__()
        self.inner, self.masks = inner, masks
        self.outputs, self.stocks_interact = inner.outputs, inner.stocks_interact

    def forward(self, *inputs: Tensor) -> Sequence[Tensor]:
        masked = (each if mask is None else each * mask for each, mask in zip(inputs, self.masks, strict=True))
        outputs: Sequence[Tensor] = self.inner(*masked)
        return outputs


def without_unseen(network: Network, train: Sequence[Day]) -> Network:
    """Return a network on the CPU that takes as 0 each column, or channel of a sequence, that was 0 in all training.

    An absent input is all zeros, so its weights keep their random start. Once it was imported, they would add noise.
    """
    masks: list[Tensor | None] = []
    for index, (each, _) in enumerate(train[0].mapped):
        seen = np.zeros(each.shape[-1], bool)
        for day in reversed(train):
            seen |= day.mapped[index][1].reshape(-1, len(seen)).any(axis=0)
            if seen.all():
                break
        masks.append(None if seen.all() else torch.tensor(seen, dtype=torch.float32))
    return network if all(mask is None for mask in masks) else _Masked(network, masks)
