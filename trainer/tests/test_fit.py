import json
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from conftest import INPUTS, MARKET, REGIMES, WINDOW, planted_days

from dailyalpha_trainer.__main__ import run
from dailyalpha_trainer.days import map_days
from dailyalpha_trainer.job import JobError
from dailyalpha_trainer.stopping import RankIC

KINDS = ["mlp", "gbdt", "gru", "agru", *INPUTS]


class Graph:
    def __init__(self, job, out):
        self.result = run(job, out)
        self.path = out / self.result["seed"]["graph"]["name"]
        self.inputs = [each for each in job.inputs if each.name in self.result["inputs"]]
        self.session = onnxruntime.InferenceSession(self.path)

    def __call__(self, values, output="score"):
        return self.session.run([output], {each.name: values[each] for each in self.inputs})[0]


@pytest.mark.parametrize("kind", KINDS)
def test_graph_learns_the_effect_matches_its_probes_and_depends_only_on_the_seed(make_job, tmp_path, kind):
    graph = Graph(make_job(kind), tmp_path / "a")

    for values, target in planted_days(3, 2):
        assert np.corrcoef(graph(values), target)[0, 1] > 0.7
    probes = json.loads((tmp_path / "a" / graph.result["seed"]["probes"]["name"]).read_text())
    assert len({probe["stocks"] for probe in probes}) == 2
    for probe in probes:
        values = {e: np.array(probe["inputs"][e.name], np.float32).reshape(-1, *e.shape) for e in graph.inputs}
        for output in graph.result["outputs"]:
            np.testing.assert_allclose(graph(values, output), probe[output], rtol=0, atol=1e-5)

    content = graph.path.read_bytes()
    assert content == Graph(make_job(kind), tmp_path / "b").path.read_bytes()
    assert content != Graph(make_job(kind, seed=2), tmp_path / "c").path.read_bytes()
    for private in (sys.prefix, str(Path(__file__).parent.parent), ".py"):
        assert private.encode() not in content


@pytest.mark.parametrize("kind", ["mlp", "gbdt"])
def test_the_best_round_is_exported_and_without_validation_the_last(make_job, tmp_path, kind):
    # The better the training days are learnt, the worse these score.
    contrary = [(values, -target) for values, target in planted_days(2, 5)]
    job = make_job(kind, validation=contrary, rate=0.002 if kind == "mlp" else 0.1)
    graph = Graph(job, tmp_path)
    seed = graph.result["seed"]
    assert seed["best_round"] < job.params["patience"]
    figure = RankIC(map_days(job.validation, job.inputs))(graph(values) for values, _ in contrary)
    assert figure == pytest.approx(seed["validation_rank_ic"], abs=1e-4)

    job = make_job(kind, validation=[], anneal=1)
    assert run(job, tmp_path)["seed"]["best_round"] == job.params["trees" if kind == "gbdt" else "epochs"]


@pytest.mark.parametrize("kind", ["gru", "agru"])
def test_gru_layers_stay_gru_nodes_and_seeds_share_a_scale(make_job, tmp_path, kind):
    graph = Graph(make_job(kind), tmp_path)
    assert [node.op_type for node in onnx.load(graph.path).graph.node].count("GRU") == 2
    assert np.mean([graph(values).std() for values, _ in planted_days(2, 5)]) == pytest.approx(1, abs=1e-4)


def test_the_predicted_deviation_is_near_the_error(make_job, tmp_path):
    graph = Graph(make_job("vae", epochs=8, anneal=1), tmp_path)
    errors = [(target - graph(values)) / graph(values, "deviation") for values, target in planted_days(3, 5)]
    assert 0.5 < np.concatenate(errors).std() < 1.5


@pytest.mark.parametrize(("kind", "of_day"), [("vae_market", MARKET), ("vae_regimes", REGIMES)])
def test_the_market_moves_the_variants_that_read_it(make_job, tmp_path, kind, of_day):
    graph = Graph(make_job(kind), tmp_path)
    (values, _), (other, _) = planted_days(3, 2)
    assert np.abs(graph(values) - graph(values | {of_day: other[of_day]})).max() > 1e-4


def test_the_adversarial_variant_scores_without_the_market(make_job, tmp_path):
    assert run(make_job("vae_adversarial", epochs=1), tmp_path)["inputs"] == ["window", "styles"]


def test_trees_without_a_split_are_refused(make_job, tmp_path):
    with pytest.raises(JobError, match="min_leaf"):
        run(make_job("gbdt", min_leaf=100_000), tmp_path)


@pytest.mark.parametrize("kind", ["mlp", "gru"])
def test_a_feature_that_was_absent_in_training_does_not_move_scores(make_job, write_days, tmp_path, kind):
    def without_last_channel(values):
        return values | {WINDOW: values[WINDOW] * np.array([1, 1, 0], np.float32)}

    job = make_job(kind, epochs=1)
    job.train[:] = write_days((without_last_channel(values), target) for values, target in planted_days(1, 20))
    graph = Graph(job, tmp_path)
    ((values, _),) = planted_days(3, 1)
    np.testing.assert_array_equal(graph(values), graph(without_last_channel(values)))
