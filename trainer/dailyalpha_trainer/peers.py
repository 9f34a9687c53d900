"""Attention across a day's stocks, at a cost that is linear in their number."""

import torch
from torch import Tensor, nn


class Peers(nn.Module):
    """Adjusts each stock's encoding by how it differs from those of similar stocks.

    Learned prototypes gather the stocks whose keys are near theirs, and each stock reads from its nearest prototypes.
    """

    def __init__(self, key_width: int, width: int, prototypes: int) -> None:
        super().__init__()
        self.affinity = nn.Linear(key_width, prototypes)
        self.adjust = nn.Linear(width, width)

    def forward(self, encoded: Tensor, keys: Tensor) -> Tensor:
        membership = torch.softmax(self.affinity(keys), dim=1)
        centres = membership.T @ encoded / (membership.sum(dim=0).unsqueeze(1) + 1e-3)
        return encoded + torch.relu(self.adjust(encoded - membership @ centres))
