"""Exports LightGBM's trees so that they take the same branches for every finite float32."""

from collections.abc import Sequence
from typing import Any

import lightgbm
import numpy as np
import onnx

from .flat_graph import flat_graph
from .job import Input, JobError
from .tree_ensemble import AT_MOST, Split, rounded_down, tree_ensemble

_ZERO_BAND = np.float32(1e-35)  # LightGBM reads any input this close to zero as zero.


def float32_threshold(threshold: float) -> np.float32:
    """Return the largest float32 that LightGBM sends left at a float64 threshold."""
    if -float(_ZERO_BAND) <= threshold <= float(_ZERO_BAND):
        return _ZERO_BAND if threshold >= 0 else np.nextafter(-_ZERO_BAND, np.float32(-np.inf))
    return rounded_down(threshold)


def export_trees(booster: lightgbm.Booster, inputs: Sequence[Input]) -> onnx.ModelProto:
    """Export a regression booster up to its best iteration."""
    roots = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    return flat_graph(inputs, tree_ensemble(roots, _read, AT_MOST))


def _read(node: dict[str, Any]) -> Split[dict[str, Any]] | float:
    if "leaf_value" in node:
        return float(node["leaf_value"])
    if node["decision_type"] != "<=" or node["missing_type"] == "Zero":
        raise JobError("only numeric splits that treat zero as a number can be exported")
    return Split(node["split_feature"], float32_threshold(node["threshold"]), node["left_child"], node["right_child"])
