"""Reads the engine's Arrow files, one for each input and day, without copying them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .job import DayFiles, Floats, Input, JobError


@dataclass(frozen=True)
class Day:
    """The stocks of one cross-section that have a target."""

    target: Floats
    rows: NDArray[np.intp]  # where they are in the mapped arrays, which hold the whole universe
    mapped: Sequence[tuple[Input, Floats]]

    def inputs(self) -> list[Floats]:
        """Return a copy of each input: [stocks, ...shape], or [1, ...shape] if it serves the whole day."""
        return [array.copy() if each.per_day else array[self.rows] for each, array in self.mapped]

    def sample(self, random: np.random.Generator, stocks: int) -> Day:
        """Return at most so many of the stocks, or all of them for 0."""
        if not 0 < stocks < len(self.rows):
            return self
        chosen = np.sort(random.choice(len(self.rows), stocks, replace=False))
        return Day(self.target[chosen], self.rows[chosen], self.mapped)


def map_days(files: Sequence[DayFiles], inputs: Sequence[Input]) -> list[Day]:
    """Memory-map days. Those whose targets are all equal have no correlation and are left out."""
    days = []
    for day in files:
        target = _map(day.target).ravel()
        rows = np.flatnonzero(~np.isnan(target)) if day.rows is None else np.array(day.rows, np.intp)
        taken = target[rows if day.target_rows is None else np.array(day.target_rows, np.intp)]
        if len(np.unique(taken)) < 2:
            continue
        mapped = []
        for each, path in zip(inputs, day.inputs, strict=True):
            array, shape = _map(path), each.batch_shape(len(target))
            if array.shape != (shape[0], each.width) or not np.isfinite(array).all():
                raise JobError(f"{path} is not {shape[0]} rows of {each.width} finite values; delete it")
            mapped.append((each, array.reshape(shape)))
        days.append(Day(taken, rows, mapped))
    if files and not days:
        raise JobError(
            f"no day from {files[0].date} to {files[-1].date} has two stocks with different targets; "
            "choose a longer period"
        )
    return days


def flatten(arrays: Sequence[Floats]) -> Floats:
    """Join inputs into one row a stock. A single input is not copied."""
    rows = [array.reshape(len(array), -1) for array in arrays]
    return rows[0] if len(rows) == 1 else np.concatenate(rows, axis=1)


def _map(path: str) -> Floats:
    try:
        # The mapping outlives the descriptor, of which there are too few for thousands of days.
        with pa.memory_map(path) as file:
            rows = pa.ipc.open_file(file).get_batch(0).column(0)
    except (OSError, pa.ArrowInvalid) as error:
        raise JobError(f"{path} is not a readable Arrow file ({error}); delete it") from error
    values: Floats = rows.flatten().to_numpy().reshape(len(rows), rows.type.list_size)
    return values
