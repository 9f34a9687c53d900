"""Fits a random forest. On targets of 0 and 1, squared error splits as Gini does, and a leaf is a class's share."""

from collections.abc import Sequence
from typing import Any

import onnx
from sklearn.ensemble import RandomForestRegressor

from .days import Day
from .flat_graph import flat_graph
from .job import Fitted, Input, Job
from .pooled import measured, pool
from .tree_ensemble import AT_MOST, Split, rounded_down, tree_ensemble

_Node = tuple[Any, int]  # a tree, and an index into its arrays


def fit_forest(job: Job, train: Sequence[Day], validation: Sequence[Day]) -> Fitted:
    rows, target = pool(train)
    model = RandomForestRegressor(
        n_estimators=job.count("trees"),
        max_depth=job.count("depth"),
        min_samples_leaf=job.count("min_leaf"),
        max_features=float(job.params["column_share"]),  # a whole number would be a count
        max_samples=min(len(rows), job.count("tree_rows")),
        random_state=job.seed,
    ).fit(rows, target)
    return measured(export_forest(model, job.inputs), model.predict, validation, job.count("trees"))


def export_forest(model: RandomForestRegressor, inputs: Sequence[Input]) -> onnx.ModelProto:
    """scikit-learn sends a float32 left if it is at most a float64 threshold, and averages the trees."""

    def read(node: _Node) -> Split[_Node] | float:
        tree, at = node
        left, right = tree.children_left[at], tree.children_right[at]
        if left < 0:
            return float(tree.value[at, 0, 0]) / len(model.estimators_)
        return Split(int(tree.feature[at]), rounded_down(float(tree.threshold[at])), (tree, left), (tree, right))

    return flat_graph(inputs, tree_ensemble([(each.tree_, 0) for each in model.estimators_], read, AT_MOST))
