"""Fits gradient-boosted trees, keeping the number of trees that validates best."""

from collections.abc import Sequence
from typing import Any

import lightgbm
import numpy as np

from .days import Day, flatten
from .export_trees import export_trees
from .job import Fitted, Floats, Job
from .stopping import RankIC


def fit_trees(job: Job, train: Sequence[Day], validation: Sequence[Day]) -> Fitted:
    settings = {
        "objective": "regression",
        "metric": "None",
        "learning_rate": job.params["rate"],
        "num_leaves": job.count("leaves"),
        "min_data_in_leaf": job.count("min_leaf"),
        "feature_fraction": job.params["column_share"],
        "bagging_fraction": job.params["row_share"],
        "bagging_freq": 1,
        "max_bin": job.count("bins"),
        "lambda_l2": job.params["l2"],
        "use_missing": False,
        "seed": job.seed,
        "num_threads": 1,
        # Left alone, LightGBM picks its histogram layout by timing both, and the result depends on which wins.
        "deterministic": True,
        "force_col_wise": True,
        "verbosity": -1,
    }
    train_set, trees, figure = _dataset(train, None), job.count("trees"), 0.0
    if validation:
        booster, history = _fit_and_validate(job, settings, train_set, validation)
        trees = booster.best_iteration
        figure = history[trees - 1]
    else:
        booster = lightgbm.train(settings, train_set, num_boost_round=trees)
    return Fitted(
        export_trees(booster, job.inputs),
        lambda inputs: [np.asarray(booster.predict(flatten(inputs), num_threads=1))],
        figure,
        trees,
    )


def _fit_and_validate(
    job: Job, settings: dict[str, Any], train_set: lightgbm.Dataset, validation: Sequence[Day]
) -> tuple[lightgbm.Booster, list[float]]:
    rank_ic = RankIC(validation)
    day_starts = np.cumsum([len(day.target) for day in validation])[:-1]
    history: list[float] = []

    def validate(scores: Floats, _: lightgbm.Dataset) -> tuple[str, float, bool]:
        history.append(rank_ic(np.split(scores, day_starts)))
        if len(history) % 50 == 0:
            job.log(f"{len(history)} trees: validation RankIC {history[-1]:.4f}")
        return "rank_ic", history[-1], True

    booster = lightgbm.train(
        settings,
        train_set,
        num_boost_round=job.count("trees"),
        valid_sets=[_dataset(validation, train_set)],
        feval=validate,
        callbacks=[lightgbm.early_stopping(job.count("patience"), verbose=False)],
    )
    return booster, history


def _dataset(days: Sequence[Day], bins_from: lightgbm.Dataset | None) -> lightgbm.Dataset:
    # Given a list of arrays, LightGBM bins them without first joining them.
    return lightgbm.Dataset(
        [flatten(day.inputs()) for day in days], np.concatenate([day.target for day in days]), reference=bins_from
    )
