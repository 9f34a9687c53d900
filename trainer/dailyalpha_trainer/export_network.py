"""Exports a network to ONNX."""

import io
import warnings
from collections.abc import Sequence

import onnx
import torch

from .job import Input


def export_network(network: torch.nn.Module, inputs: Sequence[Input]) -> onnx.ModelProto:
    """Trace a network that is on the CPU. The number of stocks stays open, and GRU layers stay GRU nodes."""
    names = [each.name for each in inputs]
    file = io.BytesIO()
    with warnings.catch_warnings():
        # The tracer warns about GRU's shape checks and batch size; the probes test two other batch sizes.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.eval(),
            tuple(torch.zeros(2, *each.shape) for each in inputs),
            file,  # type: ignore[arg-type]
            input_names=names,
            output_names=["score"],
            dynamic_axes={name: {0: "stocks"} for name in [*names, "score"]},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_model_from_string(file.getvalue())
    for node in model.graph.node:
        # These can hold stack traces, with the paths of the machine that trained.
        node.ClearField("doc_string")
        node.ClearField("metadata_props")
    return model
