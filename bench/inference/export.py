"""python export.py OUT: writes what the benchmark compares, with one folder a model.

Each holds a graph, its probes, and the library's own model. The trees' folder also holds rows on and beside its
thresholds. The weights are synthetic, as speed does not depend on what was learnt.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import torch

from dailyalpha_trainer.days import flatten
from dailyalpha_trainer.export_network import export_network
from dailyalpha_trainer.export_trees import export_trees
from dailyalpha_trainer.fit_network import predict
from dailyalpha_trainer.job import Fitted, Floats, Input, Job
from dailyalpha_trainer.rankers import build_ranker
from dailyalpha_trainer.seed_files import write_seed

INPUTS = [Input("window30", (30, 6))]
JOB = Job("benchmark", 1, {}, INPUTS, [], [])
TREES, LEAVES = 400, 63


def write_network(out: Path, kind: str) -> None:
    torch.manual_seed(1)
    network = build_ranker(kind, INPUTS, {"layers": 2, "hidden": 64, "dropout": 0, "top_weight": 0})
    write_seed(out, JOB, Fitted(export_network(network, INPUTS), lambda inputs: predict(network, inputs), 0, 0))
    torch.save(network, out / "network.pt")


def write_trees(out: Path) -> None:
    random = np.random.default_rng(1)
    rows = random.standard_normal((20_000, INPUTS[0].width), np.float32)
    target = np.tanh(rows @ random.standard_normal(rows.shape[1]) / 10) + random.standard_normal(len(rows))
    settings = {"num_leaves": LEAVES, "learning_rate": 0.05, "feature_fraction": 0.3, "max_bin": 63, "verbosity": -1}
    booster = lightgbm.train(settings | {"num_threads": 1}, lightgbm.Dataset(rows, target), TREES)
    graph = export_trees(booster, INPUTS)
    write_seed(out, JOB, Fitted(graph, lambda inputs: [np.asarray(booster.predict(flatten(inputs)))], 0, 0))
    booster.save_model(out / "lightgbm.txt")
    edges = np.array(
        [row for tree in booster.dump_model()["tree_info"] for row in edge_rows(tree["tree_structure"], rows[0])]
    )
    edges.tofile(out / "thresholds.f32")


def edge_rows(node: dict[str, Any], row: Floats) -> Iterator[Floats]:
    """Given a row that reaches a node, yield for each split below it rows that reach it on and beside its threshold."""
    if "threshold" not in node:
        return
    on = np.float32(node["threshold"])
    below, exact, above = row.copy(), row.copy(), row.copy()
    below[node["split_feature"]] = np.nextafter(on, np.float32(-np.inf))
    exact[node["split_feature"]] = on
    above[node["split_feature"]] = np.nextafter(on, np.float32(np.inf))
    yield from (below, exact, above)
    yield from edge_rows(node["left_child"], below)
    yield from edge_rows(node["right_child"], above)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    write_network(folder / "gru", "gru")
    write_network(folder / "agru", "agru")
    write_trees(folder / "gbdt")
