"""The frame of a graph that reads one flat row a stock: trees, or a linear model."""

from collections.abc import Sequence

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from .job import Input

COLUMNS, SUM = "flat/columns", "flat/sum"


def flat_graph(
    inputs: Sequence[Input], body: onnx.NodeProto, *constants: onnx.TensorProto, sigmoid: bool = False
) -> onnx.ModelProto:
    """Wrap a node that turns COLUMNS [stocks, width] into SUM [stocks, 1]. The inputs are flattened and joined."""
    flat = [f"{each.name}/flat" for each in inputs] if len(inputs) > 1 else [COLUMNS]
    nodes = [helper.make_node("Flatten", [each.name], [name]) for each, name in zip(inputs, flat, strict=True)]
    if len(flat) > 1:
        nodes.append(helper.make_node("Concat", flat, [COLUMNS], axis=1))
    nodes.append(body)
    if sigmoid:
        nodes.append(helper.make_node("Sigmoid", [SUM], ["flat/chance"]))
    nodes.append(helper.make_node("Reshape", [nodes[-1].output[0], "flat/shape"], ["score"]))
    graph = helper.make_graph(
        nodes,
        "flat",
        [helper.make_tensor_value_info(each.name, TensorProto.FLOAT, ["stocks", *each.shape]) for each in inputs],
        [helper.make_tensor_value_info("score", TensorProto.FLOAT, ["stocks"])],
        [*constants, numpy_helper.from_array(np.array([-1], np.int64), "flat/shape")],
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("ai.onnx.ml", 5)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=10, producer_name="dailyalpha")
