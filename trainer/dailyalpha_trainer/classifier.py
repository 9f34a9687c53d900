"""The dense net that gives the chance of a stock's being in the better class."""

from collections.abc import Mapping, Sequence

from torch import Tensor, nn

from .encoders import Dense
from .job import Input
from .network import Network


class Classifier(Network):
    """Dense layers with dropout under a logistic head, fitted by cross-entropy."""

    def __init__(self, inputs: Sequence[Input], params: Mapping[str, float]) -> None:
        super().__init__()
        width = sum(each.width for each in inputs)
        self.encoder = Dense(width, int(params["hidden"]), int(params["layers"]), params["dropout"])
        self.head = nn.Linear(self.encoder.width, 1)

    def forward(self, *inputs: Tensor) -> tuple[Tensor]:
        return (self._log_odds(inputs).sigmoid(),)

    def loss(self, inputs: Sequence[Tensor], target: Tensor) -> Tensor:
        return nn.functional.binary_cross_entropy_with_logits(self._log_odds(inputs), (target > 0).float())

    def _log_odds(self, inputs: Sequence[Tensor]) -> Tensor:
        log_odds: Tensor = self.head(self.encoder(inputs)).reshape(-1)
        return log_odds
