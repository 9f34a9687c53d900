"""Small training files with a planted effect."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from dailyalpha_trainer.job import Input, Job

WINDOW = Input("window", (5, 3))
NETWORK = {"layers": 2, "hidden": 8, "epochs": 4, "patience": 4, "rate": 0.02, "weight_decay": 0.01, "dropout": 0.1}
TREES = {
    "trees": 40,
    "patience": 10,
    "leaves": 15,
    "min_leaf": 10,
    "bins": 63,
    "rate": 0.1,
    "column_share": 0.7,
    "row_share": 0.7,
    "l2": 0,
}


def planted_days(seed, days):
    random = np.random.default_rng(seed)
    for day in range(days):
        window = random.standard_normal((100 + day, *WINDOW.shape), np.float32)
        yield window, window[:, -1, 0] - window[:, -2, 1] + random.standard_normal(len(window), np.float32) / 2


def write_days(path, days):
    schema = pa.schema([(WINDOW.name, pa.list_(pa.float32(), WINDOW.width)), ("target", pa.float32())])
    with pa.ipc.new_file(path, schema) as writer:
        for window, target in days:
            rows = pa.FixedSizeListArray.from_arrays(pa.array(window.ravel()), WINDOW.width)
            writer.write_batch(pa.record_batch([rows, pa.array(target)], schema))
    return path


@pytest.fixture
def make_job(tmp_path: Path) -> Callable[..., Job]:
    train = write_days(tmp_path / "train.arrow", planted_days(1, 20))
    validation = write_days(tmp_path / "validation.arrow", planted_days(2, 5))

    def make(kind, seed=1, out="out", **params):
        defaults = TREES if kind == "gbdt" else NETWORK
        return Job(kind, seed, defaults | params, [WINDOW], train, validation, tmp_path / out, threads=1)

    return make
