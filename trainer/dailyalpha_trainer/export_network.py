"""Exports a network to ONNX."""

import io
import warnings
from collections.abc import Sequence

import onnx
import torch

from .job import Input
from .network import Network


def export_network(network: Network, inputs: Sequence[Input]) -> onnx.ModelProto:
    """Trace a network that is on the CPU. The number of stocks stays open, and GRU layers stay GRU nodes."""
    open_ended = [*(each.name for each in inputs if not each.per_day), *network.outputs]
    file = io.BytesIO()
    with warnings.catch_warnings():
        # The tracer warns about GRU's shape checks and batch size; the probes test two other batch sizes.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.eval(),
            tuple(torch.zeros(each.batch_shape(2)) for each in inputs),
            file,  # type: ignore[arg-type]
            input_names=[each.name for each in inputs],
            output_names=list(network.outputs),
            dynamic_axes={name: {0: "stocks"} for name in open_ended},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_model_from_string(file.getvalue())
    for node in model.graph.node:
        # These can hold stack traces, with the paths of the machine that trained.
        node.ClearField("doc_string")
        node.ClearField("metadata_props")
    return model
