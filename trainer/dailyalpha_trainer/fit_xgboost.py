"""Fits XGBoost's classifier, each tree on a sample of the rows and of the columns."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
import xgboost

from .days import Day
from .flat_graph import flat_graph
from .job import Fitted, Input, Job
from .pooled import measured, pool
from .tree_ensemble import BELOW, Split, tree_ensemble

# Even odds to start from, so that the leaves alone add up to the log-odds.
OBJECTIVE = {"objective": "binary:logistic", "base_score": 0.5, "tree_method": "hist", "nthread": 1}

_Node = tuple[dict[str, Any], int]  # a tree, and an index into its lists


def fit_xgboost(job: Job, train: Sequence[Day], validation: Sequence[Day]) -> Fitted:
    rows, target = pool(train)
    settings = OBJECTIVE | {
        "eta": job.params["rate"],
        "max_depth": job.count("depth"),
        "min_child_weight": job.count("min_leaf") / 4,  # at even odds a row weighs a quarter
        "subsample": job.params["row_share"],
        "colsample_bytree": job.params["column_share"],
        "max_bin": job.count("bins"),
        "lambda": job.params["l2"],
        "seed": job.seed,
    }
    binned = xgboost.QuantileDMatrix(rows, target > 0, max_bin=job.count("bins"), nthread=1)
    booster = xgboost.train(settings, binned, job.count("trees"))
    return measured(export_xgboost(booster, job.inputs), booster.inplace_predict, validation, job.count("trees"))


def export_xgboost(booster: xgboost.Booster, inputs: Sequence[Input]) -> onnx.ModelProto:
    """Export a booster with OBJECTIVE. XGBoost sends a float32 left if it is below a float32 threshold."""
    trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
    return flat_graph(inputs, tree_ensemble([(tree, 0) for tree in trees], _read, BELOW), sigmoid=True)


def _read(node: _Node) -> Split[_Node] | float:
    tree, at = node
    left, right, value = tree["left_children"][at], tree["right_children"][at], tree["split_conditions"][at]
    if left < 0:
        return float(value)
    return Split(tree["split_indices"][at], np.float32(value), (tree, left), (tree, right))
