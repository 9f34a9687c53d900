"""What the engine asks for, and what a fit gives back."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Predictor = Callable[[Sequence[Floats]], NDArray[np.floating]]


class JobError(Exception):
    """A failure that the user can act on. It is reported without a traceback."""


@dataclass(frozen=True)
class Input:
    """One input of a graph. Its shape is that of a single stock."""

    name: str
    shape: tuple[int, ...]

    @property
    def width(self) -> int:
        return math.prod(self.shape)


@dataclass(frozen=True)
class Job:
    """One seed to fit. The engine has checked the parameters and filled in their defaults."""

    kind: str
    seed: int
    params: dict[str, float]
    inputs: list[Input]
    train: Path
    validation: Path
    out: Path
    threads: int

    @staticmethod
    def read(path: Path) -> "Job":
        raw = json.loads(path.read_text(encoding="utf-8"))
        return Job(
            kind=raw["kind"],
            seed=raw["seed"],
            params=raw["params"],
            inputs=[Input(each["name"], tuple(each["shape"])) for each in raw["inputs"]],
            train=Path(raw["train"]),
            validation=Path(raw["validation"]),
            out=Path(raw["out"]),
            threads=raw["threads"],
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
    validation_rank_ic: float
    best_round: int
