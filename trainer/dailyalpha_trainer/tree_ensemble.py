"""Writes any library's trees as one ONNX TreeEnsemble, which adds up their leaves."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import onnx
from onnx import helper, numpy_helper

from .flat_graph import COLUMNS, SUM
from .job import JobError

# When a value goes left: TreeEnsemble's BRANCH_LEQ and BRANCH_LT.
AT_MOST, BELOW = 0, 1


@dataclass(frozen=True)
class Split[Node]:
    column: int
    threshold: np.float32
    left: Node
    right: Node


def rounded_down(threshold: float) -> np.float32:
    """Return the largest float32 that is at most a float64 threshold.

    Rounding to the nearest instead would send left a value that lies just above the threshold.
    """
    nearest = np.float32(threshold)
    return np.nextafter(nearest, np.float32(-np.inf)) if float(nearest) > threshold else nearest


def tree_ensemble[Node](
    roots: Iterable[Node], read: Callable[[Node], Split[Node] | float], mode: int
) -> onnx.NodeProto:
    """Return the body for flat_graph. read gives a library's node as a split, or as a leaf's value."""
    # A child is whether it is a leaf, and its index among the leaves or the splits.
    splits: list[Split[tuple[bool, int]]] = []
    leaves: list[float] = []

    def add(node: Node) -> tuple[bool, int]:
        found = read(node)
        if not isinstance(found, Split):
            leaves.append(found)
            return True, len(leaves) - 1
        left, right = add(found.left), add(found.right)
        splits.append(Split(found.column, found.threshold, left, right))
        return False, len(splits) - 1

    tops = [add(root) for root in roots]
    if not splits:
        raise JobError("the trees found no split; give more days, or lower the parameter min_leaf")
    for tree, (is_leaf, index) in enumerate(tops):
        if is_leaf:  # a root must be a split, so both its sides get the value
            leaves.append(leaves[index])
            splits.append(Split(0, np.float32(0), (True, index), (True, len(leaves) - 1)))
            tops[tree] = False, len(splits) - 1
    # TreeEnsemble lists splits and leaves apart, which takes about a third of TreeEnsembleRegressor's bytes.
    return helper.make_node(
        "TreeEnsemble",
        [COLUMNS],
        [SUM],
        domain="ai.onnx.ml",
        n_targets=1,
        tree_roots=[index for _, index in tops],
        nodes_featureids=[split.column for split in splits],
        nodes_splits=numpy_helper.from_array(np.array([split.threshold for split in splits], np.float32)),
        nodes_modes=numpy_helper.from_array(np.full(len(splits), mode, np.uint8)),
        nodes_trueleafs=[int(split.left[0]) for split in splits],
        nodes_truenodeids=[split.left[1] for split in splits],
        nodes_falseleafs=[int(split.right[0]) for split in splits],
        nodes_falsenodeids=[split.right[1] for split in splits],
        leaf_targetids=[0] * len(leaves),
        leaf_weights=numpy_helper.from_array(np.array(leaves, np.float32)),
    )
