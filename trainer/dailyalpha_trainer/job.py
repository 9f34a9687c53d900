"""What the engine asks for, and what a fit gives back."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

Floats = NDArray[np.float32]
# Takes an array for each input, and gives one for each of the graph's outputs.
Predictor = Callable[[Sequence[Floats]], Sequence[NDArray[np.floating]]]


class JobError(Exception):
    """A failure that the user can act on. It is reported without a traceback."""


@dataclass(frozen=True)
class Input:
    """One input of a graph. Its shape is that of a single stock, or of the single row that serves a whole day."""

    name: str
    shape: tuple[int, ...]
    per_day: bool = False

    @property
    def width(self) -> int:
        return math.prod(self.shape)

    def batch_shape(self, stocks: int) -> tuple[int, ...]:
        return (1 if self.per_day else stocks, *self.shape)


@dataclass(frozen=True)
class DayFiles:
    """Where one cross-section lies: a file for each input, and one for the target."""

    date: str
    inputs: Sequence[str]
    target: str
    # The rows to use, with any repeats, and the rows whose targets they take. By default each is used once, as it is.
    rows: Sequence[int] | None = None
    target_rows: Sequence[int] | None = None


@dataclass(frozen=True)
class Job:
    """One seed to fit. The engine has checked the parameters and filled in their defaults."""

    kind: str
    seed: int
    params: dict[str, float]
    inputs: list[Input]
    train: list[DayFiles]
    validation: list[DayFiles]

    @staticmethod
    def parse(raw: dict[str, Any]) -> Job:
        return Job(
            kind=raw["kind"],
            seed=raw["seed"],
            params=raw["params"],
            inputs=[Input(each["name"], tuple(each["shape"]), each.get("per_day", False)) for each in raw["inputs"]],
            train=[DayFiles(**day) for day in raw["train"]],
            validation=[DayFiles(**day) for day in raw.get("validation", [])],
        )

    def count(self, name: str) -> int:
        """Return a parameter that is a whole number."""
        return int(self.params[name])

    def log(self, message: str) -> None:
        print(f"{self.kind} seed {self.seed}: {message}", flush=True)


@dataclass(frozen=True)
class Fitted:
    """A fitted model. predict runs it in the library that trained it, never through the graph."""

    graph: onnx.ModelProto
    predict: Predictor
    validation_rank_ic: float  # 0 without validation days
    best_round: int
    stocks_interact: bool = False
