"""baseline10 as a Python user would write it: one close or a span of days, checked against the engine's stored runs.

It prints its result as JSON.
"""

import argparse
import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl
from close_market import LAG, Array, History, Spread, read_market, z_score
from scipy.stats import rankdata

MODELS = ["agru", "gbdt", "gru", "mlp"]
IC_WINDOW = 60
TILES = [32, 64, 128, 256, 512, 1024, 2048]


def load_onnxruntime(path: Path) -> Callable[[Array], Array]:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the tiles are spread over the threads
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return lambda tile: session.run(None, {"window30": tile})[0]


def load_torch(path: Path) -> Callable[[Array], Array]:
    import close_torch

    return close_torch.load(path)


class Peer:
    """The models, the history, and the scores and ICs so far. Days are numbered from the history's first."""

    def __init__(self, args: argparse.Namespace) -> None:
        load = {"onnxruntime": load_onnxruntime, "torch": load_torch}[args.peer]
        latest = {name: max(Path("inference/starter", name).iterdir()) for name in MODELS}
        self.seeds = {name: [load(path) for path in sorted(latest[name].glob("*.onnx"))] for name in MODELS}
        self.tiles: dict[str, int] = args.tiles
        self.securities, self.days = read_market(args.workspace)
        self.history = History(self.securities, len(self.days))
        self.scores: dict[int, Array] = {}
        self.ics = np.empty((len(self.days), len(MODELS)))

    def predict(self, features: Array, tiles: dict[str, int], spread: Spread) -> Array:
        """Return the z-score of the seeds' mean, for each model that has a tile size."""
        raw = [np.empty((len(self.seeds[name]), len(features))) for name in tiles]
        tasks = [
            (seed, row, slice(first, first + size))
            for (name, size), rows in zip(tiles.items(), raw, strict=True)
            for seed, row in zip(self.seeds[name], rows, strict=True)
            for first in range(0, len(features), size)
        ]
        list(spread(lambda task: np.copyto(task[1][task[2]], task[0](features[task[2]])), tasks))
        return z_score(np.stack([rows.mean(axis=0) for rows in raw]))

    def score(self, day: int, spread: Spread) -> None:
        self.scores[day] = self.predict(self.history.window30(day, spread), self.tiles, spread)

    def measure(self, day: int) -> None:
        label = self.history.label(day)
        known = ~np.isnan(label)
        ranks = z_score(rankdata(np.vstack([self.scores[day][:, known], label[known]]), axis=1))
        self.ics[day] = ranks[:-1] @ ranks[-1] / (known.sum() - 1)

    def vote(self, day: int) -> pl.DataFrame:
        ics = self.ics[day - LAG - IC_WINDOW + 1 : day - LAG + 1]
        weights = np.maximum(ics.mean(axis=0) / ics.std(axis=0, ddof=1), 0)
        score = z_score((weights if weights.any() else np.ones_like(weights)) @ self.scores[day])
        columns = {"symbol": self.securities["symbol"].gather(self.history.universes[day]), "score": score}
        return pl.DataFrame(columns | dict(zip(MODELS, self.scores[day], strict=True))).with_columns(
            date=self.days[day]["date"][0], rank=pl.col("score").rank("ordinal", descending=True)
        )

    def best_tile(self, name: str, features: Array, spread: Spread) -> int:
        def seconds(size: int) -> float:
            start = time.perf_counter()
            self.predict(features, {name: size}, spread)
            return time.perf_counter() - start

        return min(TILES, key=lambda size: min(seconds(size) for _ in range(3)))


def stored_runs(workspace: Path) -> pl.DataFrame:
    return pl.read_parquet(workspace / "runs/baseline10/final/*.parquet").sort("date", "symbol")


def closes(args: argparse.Namespace, spread: Spread) -> dict[str, object]:
    """Time the last closes. What the models said before those is taken from the engine, and not timed."""
    peer = Peer(args)
    first = len(peer.days) - args.days
    for bars in peer.days[:first]:
        peer.history.append(bars)
    stored = stored_runs(args.workspace).partition_by("date")
    for day in range(first - LAG - IC_WINDOW + 1, first):
        peer.scores[day] = stored[day - len(peer.days)].select(f"model_{name}" for name in MODELS).to_numpy().T
        if day + LAG < first:
            peer.measure(day)
    features = peer.history.window30(first - 1, spread)
    peer.tiles = {name: peer.best_tile(name, features, spread) for name in MODELS}
    costs, votes = [], []
    for day in range(first, len(peer.days)):
        wall, cpu = time.perf_counter(), time.process_time()
        peer.history.append(peer.days[day])
        peer.score(day, spread)
        peer.measure(day - LAG)
        votes.append(peer.vote(day))
        costs.append({"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu})
    pl.concat(votes).write_parquet(args.out)
    return {"closes": costs, "tiles": peer.tiles}


def batch(args: argparse.Namespace, spread: Spread) -> dict[str, object]:
    """Score the last days from the files alone, a day to a thread."""
    peer = Peer(args)
    for bars in peer.days:
        peer.history.append(bars)
    end = len(peer.days)
    first = end - args.days - LAG - IC_WINDOW + 1
    list(spread(lambda day: peer.score(day, map), range(first, end)))
    list(spread(peer.measure, range(first, end - LAG)))
    pl.concat(spread(peer.vote, range(end - args.days, end))).write_parquet(args.out, compression="snappy")
    return {"cpu": time.process_time()}


def compare(args: argparse.Namespace, _: Spread) -> dict[str, object]:
    """Give the largest difference of the last days' scores. Both sides must have scored the same stocks."""
    ours, theirs = stored_runs(args.workspace), pl.read_parquet(args.out).sort("date", "symbol")
    ours = ours.filter(pl.col("date") >= ours["date"].unique().sort()[-args.days])
    if not ours.select("date", "symbol").equals(theirs.select("date", "symbol")):
        raise SystemExit("the engine and the peer scored different stocks")
    return {"difference": np.abs(ours["score"].to_numpy() - theirs["score"].to_numpy()).max()}


def main() -> None:
    jobs = {job.__name__: job for job in (closes, batch, compare)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--peer", choices=["onnxruntime", "torch"])
    parser.add_argument("--tiles", type=json.loads)
    for name, kind in {"workspace": Path, "out": Path, "days": int, "threads": int}.items():
        parser.add_argument(f"--{name}", type=kind, required=True)
    args = parser.parse_args()
    with ThreadPoolExecutor(args.threads) as pool:
        print(json.dumps(jobs[args.job](args, pool.map)))


if __name__ == "__main__":
    main()
