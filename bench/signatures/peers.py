"""Log-signatures by iisignature and pysiglib, of paths that the benchmark has written.

peers.py check PATHS POINTS     writes PATHS.iisignature and PATHS.pysiglib: float64, stocks x 800
peers.py time PATHS POINTS THREADS ROUNDS     prints each library's time as JSON

PATHS holds float64 values, stocks x points x 5, already z-scored.
"""

import itertools
import json
import multiprocessing
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import iisignature  # type: ignore[import-not-found]
import numpy as np
import pysiglib  # type: ignore[import-not-found]
from numpy.typing import NDArray

Array = NDArray[Any]
Timer = Callable[[Array], float]

DEPTH = 5
CHANNELS = 5
TRIAL_STOCKS = 512
LYNDON_BASIS = 2  # pysiglib's method

# iisignature has no threads, so processes share the work. They inherit this, and no path is copied to them.
inherited: dict[str, Any] = {}


def pairs(points: Array) -> Iterator[Array]:
    """Yields each pair of channels as a path of time and the two, from a zero basepoint."""
    stocks, length, _ = points.shape
    for first, second in itertools.combinations(range(CHANNELS), 2):
        path = np.zeros((stocks, length + 1, 3))
        path[:, :, 0] = np.arange(length + 1) / length
        path[:, 1:, 1], path[:, 1:, 2] = points[:, :, first], points[:, :, second]
        yield path


def check(file: Path, points: Array) -> None:
    prepared = iisignature.prepare(3, DEPTH, "S")
    pysiglib.prepare_log_sig(3, DEPTH, LYNDON_BASIS, device="cpu")
    results = {
        "iisignature": [iisignature.logsig(path, prepared, "S") for path in pairs(points)],
        "pysiglib": [pysiglib.log_sig(path, DEPTH, method=LYNDON_BASIS) for path in pairs(points)],
    }
    for library, parts in results.items():
        np.concatenate(parts, axis=1).astype(np.float64).tofile(f"{file}.{library}")


def iisignature_share(rows: slice) -> None:
    iisignature.logsig(inherited["path"][rows], inherited["prepared"], inherited["method"])


def timed_iisignature(method: str, threads: int) -> Timer:
    prepared = iisignature.prepare(3, DEPTH, method)

    def seconds(path: Array) -> float:
        inherited.update(path=path, prepared=prepared, method=method)
        shares = [slice(len(path) * i // threads, len(path) * (i + 1) // threads) for i in range(threads)]
        with multiprocessing.get_context("fork").Pool(threads) as pool:
            started = time.perf_counter()
            pool.map(iisignature_share, shares, chunksize=1)
            return time.perf_counter() - started

    return seconds


def timed_pysiglib(method: int, precision: str, threads: int) -> Timer:
    pysiglib.prepare_log_sig(3, DEPTH, method, device="cpu")

    def seconds(path: Array) -> float:
        path = path.astype(precision)
        started = time.perf_counter()
        pysiglib.log_sig(path, DEPTH, method=method, n_jobs=threads)
        return time.perf_counter() - started

    return seconds


def fastest(ways: dict[str, Timer], points: Array, rounds: int) -> dict[str, object]:
    """Finds a library's quickest way on a few stocks, and times it on all. Only its own calls count."""
    trial = next(pairs(points[:TRIAL_STOCKS]))
    way = min(ways, key=lambda name: min(ways[name](trial) for _ in range(3 * rounds)))
    seconds = sum(statistics.median(ways[way](path) for _ in range(rounds)) for path in pairs(points))
    return {"way": way, "seconds": seconds}


def compare(points: Array, threads: int, rounds: int) -> None:
    ways = {f"method {method}": timed_iisignature(method, threads) for method in "CS"}
    times = [{"library": "iisignature"} | fastest(ways, points, 1)]
    ways = {
        f"method {method}, {precision}": timed_pysiglib(method, precision, threads)
        for method in (1, 2, 3)
        for precision in ("float32", "float64")
    }
    times.append({"library": "pysiglib"} | fastest(ways, points, rounds))
    print(json.dumps(times))


def main() -> None:
    command, file, length, *numbers = sys.argv[1:]
    points = np.fromfile(file).reshape(-1, int(length), CHANNELS)
    if command == "check":
        check(Path(file), points)
    else:
        compare(points, int(numbers[0]), int(numbers[1]))


if __name__ == "__main__":
    main()
