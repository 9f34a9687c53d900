"""Writes a seed's part of a bundle: its graph and its probes."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx

from .job import Input, Predictor

# Neither is the size the graph was traced with, so a size that leaked into the graph fails them.
PROBE_SIZES = (3, 13)


def write_seed(
    out: Path, seed: int, graph: onnx.ModelProto, predict: Predictor, inputs: Sequence[Input]
) -> dict[str, Any]:
    """Write both files and return the seed's entry for the manifest. The engine adds the hashes."""
    onnx.checker.check_model(graph)
    graph_file, probes_file = out / f"seed-{seed}.onnx", out / f"seed-{seed}.probes.json"
    random = np.random.default_rng(seed)
    probes = [_probe(random, stocks, predict, inputs) for stocks in PROBE_SIZES]
    out.mkdir(parents=True, exist_ok=True)
    graph_file.write_bytes(graph.SerializeToString(deterministic=True))
    probes_file.write_text(json.dumps(probes, separators=(",", ":"), allow_nan=False) + "\n", encoding="utf-8")
    return {"seed": seed, "graph": {"name": graph_file.name}, "probes": {"name": probes_file.name}}


def _probe(random: np.random.Generator, stocks: int, predict: Predictor, inputs: Sequence[Input]) -> dict[str, Any]:
    # Random numbers, so a bundle carries no market data. One decimal keeps the file small.
    values = {each.name: random.standard_normal((stocks, *each.shape)).round(1) for each in inputs}
    score = predict([array.astype(np.float32) for array in values.values()])
    return {
        "stocks": stocks,
        "inputs": {name: array.ravel().tolist() for name, array in values.items()},
        "score": score.tolist(),
    }
