"""Reads the engine's Arrow files, one record batch a day, without copying them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from .job import Floats, Input, JobError

TARGET = "target"


@dataclass(frozen=True)
class Day:
    """One cross-section: for each input an array [stocks, ...shape], and the target [stocks]."""

    inputs: list[Floats]
    target: Floats


def map_days(path: Path, inputs: Sequence[Input]) -> list[Day]:
    """Memory-map a file. Days whose targets are all equal have no correlation and are left out."""
    try:
        reader = pa.ipc.open_file(pa.memory_map(str(path)))
    except (OSError, pa.ArrowInvalid) as error:
        raise JobError(f"{path}: not a readable Arrow file: {error}") from error
    _check_schema(path, reader.schema, inputs)

    days = []
    for index in range(reader.num_record_batches):
        batch = reader.get_batch(index)
        where = f"{path}: day {index + 1}"
        target = _finite(f"{where}: {TARGET}", batch.column(TARGET))
        if len(target) == 0 or target.min() == target.max():
            continue
        arrays = []
        for each in inputs:
            column = batch.column(each.name)
            if column.null_count:
                raise JobError(f"{where}: {each.name} has missing rows; leave those stocks out")
            arrays.append(_finite(f"{where}: {each.name}", column.flatten()).reshape(-1, *each.shape))
        days.append(Day(arrays, target))
    if not days:
        raise JobError(f"{path}: no day has two stocks with different targets; choose a longer period")
    return days


def flatten(arrays: Sequence[Floats]) -> Floats:
    """Join inputs into one row a stock. A single input is not copied."""
    rows = [array.reshape(len(array), -1) for array in arrays]
    return rows[0] if len(rows) == 1 else np.concatenate(rows, axis=1)


def _check_schema(path: Path, schema: pa.Schema, inputs: Sequence[Input]) -> None:
    wanted = {each.name: pa.list_(pa.float32(), each.width) for each in inputs} | {TARGET: pa.float32()}
    for name, kind in wanted.items():
        if name not in schema.names:
            raise JobError(f"{path}: no column {name}")
        found = schema.field(name).type
        # A list's item may have any name, and may or may not be nullable.
        if pa.types.is_fixed_size_list(found):
            found = pa.list_(found.value_type, found.list_size)
        if found != kind:
            raise JobError(f"{path}: column {name} is {found}, not {kind}")


def _finite(where: str, column: pa.Array) -> Floats:
    values: Floats = column.to_numpy(zero_copy_only=False)  # Copies only to turn nulls into NaN.
    if not np.isfinite(values).all():
        raise JobError(f"{where} has values that are missing or not finite; fill them or leave those stocks out")
    return values
