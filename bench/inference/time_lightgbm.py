"""python time_lightgbm.py MODEL ROWS THREADS ROUNDS: prints the scores and the seconds of each round as JSON."""

import json
import sys
import time

import lightgbm
import numpy as np


def main(model: str, rows_file: str, threads: str, rounds: str) -> None:
    booster = lightgbm.Booster(model_file=model)
    rows = np.fromfile(rows_file, np.float32).reshape(-1, booster.num_feature())
    scores = np.asarray(booster.predict(rows, num_threads=int(threads)))
    seconds = []
    for _ in range(int(rounds)):
        started = time.perf_counter()
        booster.predict(rows, num_threads=int(threads))
        seconds.append(time.perf_counter() - started)
    json.dump({"scores": scores.tolist(), "seconds": seconds}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
