import dataclasses
import json

import numpy as np
import onnxruntime
import pytest
import xgboost
from conftest import NETWORK, WINDOW, planted_days
from sklearn.ensemble import RandomForestRegressor

from dailyalpha_trainer.__main__ import run
from dailyalpha_trainer.days import map_days
from dailyalpha_trainer.fit_forest import export_forest
from dailyalpha_trainer.fit_xgboost import OBJECTIVE, export_xgboost
from dailyalpha_trainer.job import Input, Job, JobError

TREES = {"trees": 30, "depth": 4, "min_leaf": 10, "column_share": 0.5}
PARAMS = {
    "logistic": {"epochs": 5, "rate": 0.1, "l2": 0.001},
    "xgboost": TREES | {"bins": 64, "rate": 0.2, "row_share": 0.8, "l2": 1},
    "forest": TREES | {"tree_rows": 1000},
    "dense": NETWORK,
}


def classes(seed, days):
    return [(values, (target > 0).astype(np.float32)) for values, target in planted_days(seed, days)]


def score(graph, rows, name="rows"):
    return onnxruntime.InferenceSession(graph).run(["score"], {name: rows})[0]


@pytest.mark.parametrize("kind", PARAMS)
def test_graph_gives_the_chance_of_the_class_and_depends_only_on_the_seed(write_days, tmp_path, kind):
    job = Job(kind, 1, PARAMS[kind], [WINDOW], write_days(classes(1, 20)), write_days(classes(2, 3)))

    def fit(job):
        seed = run(job, tmp_path)["seed"]
        assert seed["validation_rank_ic"] > 0.6
        return (tmp_path / seed["graph"]["name"]).read_bytes()

    graph = fit(job)
    for values, target in classes(3, 2):
        chance = score(graph, values[WINDOW], WINDOW.name)
        assert 0 <= chance.min() < chance.max() <= 1
        assert np.mean((chance > 0.5) == target) > 0.75
    for probe in json.loads((tmp_path / "seed-1.probes.json").read_text()):
        rows = np.array(probe["inputs"][WINDOW.name], np.float32).reshape(-1, *WINDOW.shape)
        np.testing.assert_allclose(score(graph, rows, WINDOW.name), probe["score"], rtol=0, atol=1e-5)
    assert fit(dataclasses.replace(job, seed=2)) != graph
    assert fit(job) == graph


@pytest.mark.parametrize("kind", ["xgboost", "forest"])
def test_trees_without_a_split_are_refused(write_days, tmp_path, kind):
    with pytest.raises(JobError, match="min_leaf"):
        run(Job(kind, 1, PARAMS[kind] | {"min_leaf": 100_000}, [WINDOW], write_days(classes(1, 2)), []), tmp_path)


def examples():
    random = np.random.default_rng(1)
    rows = random.standard_normal((2000, 4), np.float32)
    rows[:, 0] = random.integers(-1, 2, len(rows))  # Gives thresholds of exactly zero, and values on them.
    return rows, rows[:, 0] + np.sin(3 * rows[:, 1:]).sum(axis=1) > 0


def on_and_beside(splits, rows):
    cases = [rows]
    for column, threshold in splits:
        on = np.float32(threshold)
        for value in (np.nextafter(on, np.float32(-np.inf)), on, np.nextafter(on, np.float32(np.inf))):
            cases.append(rows[:20].copy())
            cases[-1][:, column] = value
    return np.concatenate(cases)


def test_graph_agrees_with_xgboost_on_and_beside_every_threshold():
    rows, target = examples()
    # The last trees find nothing that gains gamma, and are single leaves.
    booster = xgboost.train(OBJECTIVE | {"gamma": 5, "subsample": 0.7}, xgboost.DMatrix(rows, target), 40)
    trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
    assert any(len(tree["left_children"]) == 1 for tree in trees)
    splits = [split for tree in trees for split in zip(tree["split_indices"], tree["split_conditions"], strict=True)]
    cases = on_and_beside(splits, rows)
    graph = export_xgboost(booster, [Input("rows", (4,))]).SerializeToString()
    np.testing.assert_allclose(score(graph, cases), booster.inplace_predict(cases), rtol=0, atol=1e-6)


def test_graph_agrees_with_the_forest_on_and_beside_every_threshold():
    rows, target = examples()
    model = RandomForestRegressor(10, max_depth=6, random_state=0).fit(rows, target)
    trees = [each.tree_ for each in model.estimators_]
    splits = [split for tree in trees for split in zip(tree.feature, tree.threshold, strict=True) if split[0] >= 0]
    assert any(float(np.float32(threshold)) > threshold for _, threshold in splits)
    cases = on_and_beside(splits, rows)
    graph = export_forest(model, [Input("rows", (4,))]).SerializeToString()
    np.testing.assert_allclose(score(graph, cases), model.predict(cases), rtol=0, atol=1e-6)


def test_a_day_takes_the_rows_and_the_targets_that_were_drawn(write_days):
    ((values, target),) = days = list(planted_days(1, 1))
    (files,) = write_days(days)
    for target_rows, expected in [(None, [4, 4, 9]), ([9, 2, 4], [9, 2, 4])]:
        (day,) = map_days([dataclasses.replace(files, rows=[4, 4, 9], target_rows=target_rows)], [WINDOW])
        np.testing.assert_array_equal(day.inputs()[0], values[WINDOW][[4, 4, 9]])
        np.testing.assert_array_equal(day.target, target[expected])
