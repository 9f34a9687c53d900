"""The starter models in PyTorch and LightGBM, rebuilt from their ONNX files."""

from collections.abc import Callable
from pathlib import Path

import lightgbm
import numpy as np
import onnx
import torch
from close_market import CHANNELS, WINDOW, Array
from onnx import helper, numpy_helper
from torch import Tensor, nn

torch.set_num_threads(1)  # the tiles are spread over the threads


def load(path: Path) -> Callable[[Array], Array]:
    graph = onnx.load(path).graph
    operators = {node.op_type: node for node in graph.node}
    if "TreeEnsemble" in operators:
        booster = lightgbm.Booster(model_str=model_text(operators["TreeEnsemble"]))
        return lambda tile: np.asarray(booster.predict(tile.reshape(len(tile), -1), num_threads=1))
    weights = {each.name: torch.tensor(numpy_helper.to_array(each)) for each in graph.initializer}

    def weights_of(operator: str) -> list[list[Tensor]]:
        nodes = (node for node in graph.node if node.op_type == operator)
        return [[weights[name] for name in node.input if name in weights] for node in nodes]

    encode = recurrent(weights_of) if "GRU" in operators else dense(weights_of)
    (head,) = weights_of("Gemm")

    def predict(tile: Array) -> Array:
        with torch.inference_mode():
            return nn.functional.linear(encode(torch.from_numpy(tile)), *head).reshape(-1).numpy()

    return predict


def dense(weights_of: Callable[[str], list[list[Tensor]]]) -> Callable[[Tensor], Tensor]:
    """Fold each batch norm into the layer before it."""
    layers = []
    norms = weights_of("BatchNormalization")
    for (matrix,), (scale, bias, mean, variance) in zip(weights_of("MatMul"), norms, strict=True):
        gain = scale / torch.sqrt(variance + 1e-5)
        layers.append((matrix * gain, bias - mean * gain))

    def encode(x: Tensor) -> Tensor:
        x = x.flatten(1)
        for matrix, bias in layers:
            x = torch.addmm(bias, x, matrix).relu_()
        return x

    return encode


def recurrent(weights_of: Callable[[str], list[list[Tensor]]]) -> Callable[[Tensor], Tensor]:
    ((inputs, states, biases),) = weights_of("GRU")
    gru = nn.GRU(CHANNELS, states.shape[-1])
    for parameter, value in zip(gru.parameters(), (inputs[0], states[0], *biases[0].chunk(2)), strict=True):
        update, reset, new = value.chunk(3)  # PyTorch has the reset gate first
        parameter.data = torch.cat((reset, update, new))
    attention = [each for (each,) in weights_of("MatMul") + weights_of("Add")]

    def encode(x: Tensor) -> Tensor:
        history: Tensor = gru(x.transpose(0, 1).contiguous())[0]
        if not attention:
            return history[-1]
        matrix, query, bias = attention
        shares = (nn.functional.linear(history, matrix.T, bias).tanh_() @ query).softmax(0)
        return torch.cat(((shares * history).sum(0), history[-1]), 1)

    return encode


def model_text(ensemble: onnx.NodeProto) -> str:
    """Return LightGBM's own form of a TreeEnsemble whose splits send a value left if it is at most the threshold."""
    given = {each.name: helper.get_attribute_value(each) for each in ensemble.attribute}
    thresholds, values = (numpy_helper.to_array(given[name]).tolist() for name in ("nodes_splits", "leaf_weights"))
    columns = WINDOW * CHANNELS
    lines = ["tree", "version=v4", "num_class=1", "num_tree_per_iteration=1", "label_index=0", "objective=regression"]
    lines += [f"max_feature_idx={columns - 1}", "feature_names=" + " ".join(f"c{i}" for i in range(columns))]
    lines += ["feature_infos=" + " ".join(["none"] * columns), ""]
    for number, root in enumerate(given["tree_roots"]):
        splits = [root]
        leaves: list[float] = []
        children: dict[str, list[int]] = {"true": [], "false": []}
        for split in splits:  # which grows meanwhile
            for side, listed in children.items():
                child = given[f"nodes_{side}nodeids"][split]
                if given[f"nodes_{side}leafs"][split]:
                    listed.append(~len(leaves))
                    leaves.append(values[child])
                else:
                    listed.append(len(splits))
                    splits.append(child)
        fields = {
            "num_leaves": [len(leaves)],
            "num_cat": [0],
            "split_feature": [given["nodes_featureids"][split] for split in splits],
            "threshold": [thresholds[split] for split in splits],
            "decision_type": [2] * len(splits),
            "left_child": children["true"],
            "right_child": children["false"],
            "leaf_value": leaves,
        }
        lines += [f"Tree={number}", *(f"{name}={' '.join(map(str, row))}" for name, row in fields.items()), "", ""]
    return "\n".join([*lines, "end of trees", ""])
