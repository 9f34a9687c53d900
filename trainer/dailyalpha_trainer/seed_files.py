"""Writes a seed's part of a bundle: its graph and its probes."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx

from .job import Fitted, Job

# Neither is the size the graph was traced with, so a size that leaked into the graph fails them.
PROBE_SIZES = (3, 13)


def write_seed(out: Path, job: Job, fitted: Fitted) -> dict[str, Any]:
    """Write both files and return what the manifest needs. The engine adds the hashes."""
    onnx.checker.check_model(fitted.graph)
    graph_file, probes_file = out / f"seed-{job.seed}.onnx", out / f"seed-{job.seed}.probes.json"
    random = np.random.default_rng(job.seed)
    probes = [_probe(random, stocks, job, fitted) for stocks in PROBE_SIZES]
    out.mkdir(parents=True, exist_ok=True)
    graph_file.write_bytes(fitted.graph.SerializeToString(deterministic=True))
    probes_file.write_text(json.dumps(probes, separators=(",", ":"), allow_nan=False) + "\n", encoding="utf-8")
    seed = {
        "seed": job.seed,
        "graph": {"name": graph_file.name},
        "probes": {"name": probes_file.name},
        "validation_rank_ic": fitted.validation_rank_ic,
        "best_round": fitted.best_round,
    }
    outputs = {name: name for name in _output_names(fitted)}
    read = [each.name for each in fitted.graph.graph.input]
    return {"seed": seed, "inputs": read, "outputs": outputs, "stocks_interact": fitted.stocks_interact}


def _output_names(fitted: Fitted) -> list[str]:
    return [output.name for output in fitted.graph.graph.output]


def _probe(random: np.random.Generator, stocks: int, job: Job, fitted: Fitted) -> dict[str, Any]:
    # Random numbers, so a bundle carries no market data. One decimal keeps the file small.
    values = {each.name: random.standard_normal(each.batch_shape(stocks)).round(1) for each in job.inputs}
    outputs = fitted.predict([array.astype(np.float32) for array in values.values()])
    inputs = {each.name: values[each.name].ravel().tolist() for each in fitted.graph.graph.input}
    return {"stocks": stocks, "inputs": inputs} | {
        name: output.tolist() for name, output in zip(_output_names(fitted), outputs, strict=True)
    }
