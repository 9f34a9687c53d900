"""What the fits share that pool all days into one table. Validation days only measure them."""

from collections.abc import Callable, Sequence

import numpy as np
import onnx
from numpy.typing import NDArray

from .days import Day, flatten
from .job import Fitted, Floats
from .stopping import RankIC


def pool(days: Sequence[Day]) -> tuple[Floats, Floats]:
    """Return a row and a target for each stock of each day."""
    return np.concatenate([flatten(day.inputs()) for day in days]), np.concatenate([day.target for day in days])


def measured(
    graph: onnx.ModelProto, predict: Callable[[Floats], NDArray[np.floating]], validation: Sequence[Day], rounds: int
) -> Fitted:
    figure = RankIC(validation)(predict(flatten(day.inputs())) for day in validation) if validation else 0
    return Fitted(graph, lambda inputs: [predict(flatten(inputs))], figure, rounds)
