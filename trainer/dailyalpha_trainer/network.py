"""What the fit loop and the export need of any network."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from torch import Tensor, nn


@dataclass(frozen=True)
class Turn:
    """Some parameters, and the loss of a day's inputs and targets that they minimise on every so many steps."""

    parameters: Sequence[nn.Parameter]
    loss: Callable[[Sequence[Tensor], Tensor], Tensor]
    every: int = 1


class Network(nn.Module):
    """Takes one tensor [stocks, ...shape] an input, and gives one tensor [stocks] an output."""

    outputs: tuple[str, ...] = ("score",)
    stocks_interact = False

    def loss(self, inputs: Sequence[Tensor], target: Tensor) -> Tensor:
        raise NotImplementedError

    def turns(self) -> list[Turn]:
        """Return the updates of one step, in order."""
        return [Turn(list(self.parameters()), self.loss)]
