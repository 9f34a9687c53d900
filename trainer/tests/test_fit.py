import json
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from conftest import WINDOW, planted_days, write_days

from dailyalpha_trainer.__main__ import run
from dailyalpha_trainer.days import map_days
from dailyalpha_trainer.job import JobError
from dailyalpha_trainer.stopping import RankIC

KINDS = ["mlp", "gbdt", "gru", "agru"]


def graph_scorer(job, entry):
    session = onnxruntime.InferenceSession(job.out / entry["graph"]["name"])
    return lambda window: session.run(["score"], {WINDOW.name: window})[0]


@pytest.mark.parametrize("kind", KINDS)
def test_graph_learns_the_effect_and_matches_its_probes(make_job, kind):
    job = make_job(kind)
    entry = run(job)
    score = graph_scorer(job, entry)

    for window, target in planted_days(3, 2):
        assert np.corrcoef(score(window), target)[0, 1] > 0.7
    probes = json.loads((job.out / entry["probes"]["name"]).read_text())
    assert len({probe["stocks"] for probe in probes}) == 2
    for probe in probes:
        window = np.array(probe["inputs"][WINDOW.name], np.float32).reshape(-1, *WINDOW.shape)
        np.testing.assert_allclose(score(window), probe["score"], rtol=0, atol=1e-5)


@pytest.mark.parametrize("kind", KINDS)
def test_the_seed_decides_the_file(make_job, kind):
    def graph(seed, out):
        job = make_job(kind, seed, out)
        return (job.out / run(job)["graph"]["name"]).read_bytes()

    first = graph(1, "a")
    assert first == graph(1, "b")
    assert first != graph(2, "c")
    for private in (sys.prefix, str(Path(__file__).parent.parent), ".py"):
        assert private.encode() not in first


@pytest.mark.parametrize("kind", ["mlp", "gbdt"])
def test_the_best_round_is_exported_not_the_last(make_job, kind):
    job = make_job(kind, rate=0.002) if kind == "mlp" else make_job(kind)
    # The better the training days are learnt, the worse these score.
    write_days(job.validation, [(window, -target) for window, target in planted_days(2, 5)])
    entry = run(job)

    days = map_days(job.validation, job.inputs)
    score = graph_scorer(job, entry)
    assert entry["best_round"] < job.params["patience"]
    assert RankIC(days)(score(day.inputs[0]) for day in days) == pytest.approx(entry["validation_rank_ic"], abs=1e-4)


@pytest.mark.parametrize("kind", ["gru", "agru"])
def test_gru_layers_stay_gru_nodes_and_seeds_share_a_scale(make_job, kind):
    job = make_job(kind)
    entry = run(job)
    assert [node.op_type for node in onnx.load(job.out / entry["graph"]["name"]).graph.node].count("GRU") == 2
    score = graph_scorer(job, entry)
    assert np.mean([score(window).std() for window, _ in planted_days(2, 5)]) == pytest.approx(1, abs=1e-4)


def test_trees_without_a_split_are_refused(make_job):
    with pytest.raises(JobError, match="min_leaf"):
        run(make_job("gbdt", min_leaf=100_000))
