"""python serve_peers.py DIR THREADS: scores rows with a peer for each line of JSON that it reads.

A line names the peer, the model and the tile. The rows are in DIR/rows.f32, the scores go to DIR/scores.f32, and the
answer is a line with the seconds that scoring took. Peers are imported when first asked for, as no environment has all.
"""

import functools
import json
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.float32]
Scorer = Callable[[Rows], Any]

FOLDER, THREADS = Path(sys.argv[1]), int(sys.argv[2])
POOL = ThreadPoolExecutor(THREADS)


def tiles(rows: Rows, tile: int) -> list[Rows]:
    return [rows[first : first + tile] for first in range(0, len(rows), tile)]


def pytorch(model: str, tile: int) -> Scorer:
    """Tiles on one thread each, which is faster than PyTorch's own threads."""
    import torch

    torch.set_num_threads(1)
    network = torch.load(FOLDER / model / "network.pt", weights_only=False).eval()

    def score_tile(rows: Rows) -> Any:
        with torch.inference_mode():
            return network(torch.from_numpy(rows))[0].numpy()

    return lambda rows: np.concatenate(list(POOL.map(score_tile, tiles(rows, tile))))


def openvino(model: str, tile: int) -> Scorer:
    """Compiled for the tile's exact shape, with a stream of tiles for each thread."""
    import openvino as ov

    core = ov.Core()
    graph = core.read_model(FOLDER / model / "seed-1.onnx")
    graph.reshape([tile, 30, 6])
    settings = {"INFERENCE_PRECISION_HINT": "f32", "NUM_STREAMS": THREADS, "INFERENCE_NUM_THREADS": THREADS}
    queue = ov.AsyncInferQueue(core.compile_model(graph, "CPU", settings), 2 * THREADS)
    queue.set_callback(lambda request, scores: np.copyto(scores, request.get_output_tensor().data[: len(scores)]))

    def score(rows: Rows) -> Rows:
        scores = np.empty(len(rows), np.float32)
        for part, into in zip(tiles(rows, tile), tiles(scores, tile), strict=True):
            whole = part if len(part) == tile else np.pad(part, [(0, tile - len(part)), (0, 0), (0, 0)])
            queue.start_async([whole], into, share_inputs=True)
        queue.wait_all()
        return scores

    return score


def lightgbm(model: str, _tile: int) -> Scorer:
    import lightgbm

    booster = lightgbm.Booster(model_file=FOLDER / model / "lightgbm.txt")
    return lambda rows: booster.predict(rows.reshape(len(rows), -1), num_threads=THREADS)


@functools.cache
def scorer(peer: str, model: str, tile: int) -> Scorer:
    return {"PyTorch": pytorch, "OpenVINO": openvino, "LightGBM": lightgbm}[peer](model, tile)


def main() -> None:
    for line in sys.stdin:
        score = scorer(**json.loads(line))
        rows = np.fromfile(FOLDER / "rows.f32", np.float32).reshape(-1, 30, 6)
        started = time.perf_counter()
        scores = score(rows)
        seconds = time.perf_counter() - started
        np.asarray(scores, np.float32).tofile(FOLDER / "scores.f32")
        print(seconds, flush=True)


if __name__ == "__main__":
    main()
