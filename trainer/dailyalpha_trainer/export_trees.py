"""Writes LightGBM's trees as one ONNX TreeEnsemble that takes the same branches for every finite float32."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import lightgbm
import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from .job import Input, JobError

_AT_MOST = 0  # TreeEnsemble's BRANCH_LEQ.
_ZERO_BAND = np.float32(1e-35)  # LightGBM reads any input this close to zero as zero.


def float32_threshold(threshold: float) -> np.float32:
    """Return the largest float32 that LightGBM sends left at a float64 threshold.

    Rounding to the nearest instead would send left a value that lies just above the threshold.
    """
    down = np.float32(-np.inf)
    if -float(_ZERO_BAND) <= threshold <= float(_ZERO_BAND):
        return _ZERO_BAND if threshold >= 0 else np.nextafter(-_ZERO_BAND, down)
    nearest = np.float32(threshold)
    return np.nextafter(nearest, down) if float(nearest) > threshold else nearest


@dataclass
class _Split:
    column: int
    threshold: np.float32
    # Left, then right: whether the child is a leaf, and its index among the leaves or the splits.
    children: list[tuple[bool, int]] = field(default_factory=list)


@dataclass
class _Forest:
    roots: list[int] = field(default_factory=list)
    splits: list[_Split] = field(default_factory=list)
    leaves: list[float] = field(default_factory=list)

    def add_tree(self, root: dict[str, Any]) -> None:
        if "leaf_value" in root:
            raise JobError("the trees found no split; give more days, or lower the parameter min_leaf")
        self.roots.append(self._add(root)[1])

    def _add(self, node: dict[str, Any]) -> tuple[bool, int]:
        if "leaf_value" in node:
            self.leaves.append(node["leaf_value"])
            return True, len(self.leaves) - 1
        if node["decision_type"] != "<=" or node["missing_type"] == "Zero":
            raise JobError("only numeric splits that treat zero as a number can be exported")
        index = len(self.splits)
        self.splits.append(_Split(node["split_feature"], float32_threshold(node["threshold"])))
        self.splits[index].children = [self._add(node["left_child"]), self._add(node["right_child"])]
        return False, index


def export_trees(booster: lightgbm.Booster, inputs: Sequence[Input]) -> onnx.ModelProto:
    """Export a regression booster up to its best iteration. The graph flattens and joins the inputs."""
    forest = _Forest()
    for tree in booster.dump_model()["tree_info"]:
        forest.add_tree(tree["tree_structure"])

    flat = [f"{each.name}/flat" for each in inputs]
    nodes = [helper.make_node("Flatten", [each.name], [name]) for each, name in zip(inputs, flat, strict=True)]
    if len(flat) > 1:
        nodes.append(helper.make_node("Concat", flat, ["trees/columns"], axis=1))
    nodes.append(_ensemble(forest, nodes[-1].output[0], "trees/sum"))
    nodes.append(helper.make_node("Reshape", ["trees/sum", "trees/shape"], ["score"]))
    graph = helper.make_graph(
        nodes,
        "trees",
        [helper.make_tensor_value_info(each.name, TensorProto.FLOAT, ["stocks", *each.shape]) for each in inputs],
        [helper.make_tensor_value_info("score", TensorProto.FLOAT, ["stocks"])],
        [numpy_helper.from_array(np.array([-1], np.int64), "trees/shape")],
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("ai.onnx.ml", 5)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=10, producer_name="dailyalpha")


def _ensemble(forest: _Forest, columns: str, output: str) -> onnx.NodeProto:
    # TreeEnsemble lists splits and leaves apart, which takes about a third of TreeEnsembleRegressor's bytes.
    splits = forest.splits
    return helper.make_node(
        "TreeEnsemble",
        [columns],
        [output],
        domain="ai.onnx.ml",
        n_targets=1,
        tree_roots=forest.roots,
        nodes_featureids=[split.column for split in splits],
        nodes_splits=numpy_helper.from_array(np.array([split.threshold for split in splits], np.float32)),
        nodes_modes=numpy_helper.from_array(np.full(len(splits), _AT_MOST, np.uint8)),
        nodes_trueleafs=[int(split.children[0][0]) for split in splits],
        nodes_truenodeids=[split.children[0][1] for split in splits],
        nodes_falseleafs=[int(split.children[1][0]) for split in splits],
        nodes_falsenodeids=[split.children[1][1] for split in splits],
        leaf_targetids=[0] * len(forest.leaves),
        leaf_weights=numpy_helper.from_array(np.array(forest.leaves, np.float32)),
    )
