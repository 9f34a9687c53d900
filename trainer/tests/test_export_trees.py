import lightgbm
import numpy as np
import onnxruntime

from dailyalpha_trainer.export_trees import export_trees, float32_threshold
from dailyalpha_trainer.job import Input


def splits(node):
    if "threshold" in node:
        yield node["split_feature"], node["threshold"]
        yield from splits(node["left_child"])
        yield from splits(node["right_child"])


def test_graph_agrees_with_lightgbm_on_and_beside_every_threshold():
    random = np.random.default_rng(1)
    rows = random.standard_normal((4000, 6), np.float32)
    rows[:, 0] = random.integers(-1, 2, len(rows))  # Gives splits on both sides of zero.
    target = rows[:, 0] + np.sin(3 * rows[:, 1:]).sum(axis=1)
    booster = lightgbm.train({"verbosity": -1, "num_threads": 1}, lightgbm.Dataset(rows, target), 60)
    found = {split for tree in booster.dump_model()["tree_info"] for split in splits(tree["tree_structure"])}
    assert any(float(np.float32(threshold)) > threshold for _, threshold in found)
    assert any(-1e-30 < threshold < 0 for _, threshold in found)

    cases = [rows]
    for column, threshold in sorted(found):
        on = np.float32(threshold)
        for value in (np.nextafter(on, np.float32(-np.inf)), on, np.nextafter(on, np.float32(np.inf))):
            cases.append(rows[random.integers(len(rows), size=20)])
            cases[-1][:, column] = value
    cases = np.concatenate(cases)

    graph = export_trees(booster, [Input("a", (2, 2)), Input("b", (2,))])
    feed = {"a": cases[:, :4].reshape(-1, 2, 2), "b": cases[:, 4:].copy()}
    (score,) = onnxruntime.InferenceSession(graph.SerializeToString()).run(["score"], feed)
    np.testing.assert_allclose(score, booster.predict(cases, num_threads=1), rtol=0, atol=1e-5)


def test_thresholds_round_down():
    for threshold in (0.1, -0.1, 0.5, 1 / 3, -1 / 3):
        rounded = float32_threshold(threshold)
        assert float(rounded) <= threshold < float(np.nextafter(rounded, np.float32(np.inf)))
