"""Small training files with a planted effect."""

import itertools

import numpy as np
import pyarrow as pa
import pytest

from dailyalpha_trainer.job import DayFiles, Input, Job

WINDOW = Input("window", (5, 3))
STYLES = Input("styles", (4,))
MARKET = Input("market_returns", (6, 2), per_day=True)
REGIMES = Input("market_regimes", (3,), per_day=True)
INPUTS = {
    "vae": [WINDOW, STYLES],
    "vae_market": [WINDOW, MARKET, STYLES],
    "vae_adversarial": [MARKET, WINDOW, STYLES],
    "vae_regimes": [WINDOW, REGIMES],
}
NETWORK = {
    "layers": 2,
    "hidden": 8,
    "epochs": 4,
    "patience": 4,
    "rate": 0.02,
    "weight_decay": 0.01,
    "dropout": 0.1,
    "anneal": 0,
    "stocks": 90,
    "top_weight": 0.1,
    "prototypes": 2,
    "factors": 2,
    "portfolios": 4,
    "ranking": 2,
    "divergence": 0.1,
    "states": 2,
    "state_width": 4,
    "regime_steps": 3,
}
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
        stocks = 100 + day
        values = {
            each: random.standard_normal(each.batch_shape(stocks), np.float32) for each in (WINDOW, STYLES, MARKET)
        }
        values[REGIMES] = random.dirichlet(np.ones(3), 1).astype(np.float32)
        window = values[WINDOW]
        yield values, window[:, -1, 0] - window[:, -2, 1] + random.standard_normal(stocks, np.float32) / 2


@pytest.fixture
def write_days(tmp_path):
    names = (str(tmp_path / f"{n}.arrow") for n in itertools.count())

    def write(array):
        path, width = next(names), int(np.prod(array.shape[1:]))
        batch = pa.record_batch({"rows": pa.FixedSizeListArray.from_arrays(pa.array(array.ravel()), width)})
        with pa.ipc.new_file(path, batch.schema) as writer:
            writer.write_batch(batch)
        return path

    return lambda days, inputs=(WINDOW,): [
        DayFiles(f"day {n}", [write(values[each]) for each in inputs], write(target))
        for n, (values, target) in enumerate(days)
    ]


@pytest.fixture
def make_job(write_days):
    def make(kind, seed=1, validation=None, **params):
        defaults, inputs = TREES if kind == "gbdt" else NETWORK, INPUTS.get(kind, [WINDOW])
        validation = write_days(planted_days(2, 5) if validation is None else validation, inputs)
        return Job(kind, seed, defaults | params, inputs, write_days(planted_days(1, 20), inputs), validation)

    return make
