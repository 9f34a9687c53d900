"""What a user would write in place of `dailyalpha import`, and a check that the two agree.

with_pandas.py convert FOLDER OUT reads the folder's CSV files and writes one Parquet file.
with_pandas.py tuned FOLDER OUT does so on every core, with pyarrow's parser and only the needed columns.
with_pandas.py compare OUT WORKSPACE exits with an error unless the workspace holds the same bars.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

NUMBERS = ["open", "high", "low", "close", "pre_close", "volume", "amount"]


def convert(folder: Path, out: Path) -> None:
    frames = [pd.read_csv(path) for path in sorted(folder.glob("*.csv"))]
    pd.concat(frames, ignore_index=True).to_parquet(out, index=False)


def tuned(folder: Path, out: Path) -> None:
    columns = ["ts_code", "trade_date", "open", "high", "low", "close", "pre_close", "vol", "amount"]

    def read(path: Path) -> pd.DataFrame:
        return pd.read_csv(path, engine="pyarrow", usecols=columns)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        frames = list(pool.map(read, sorted(folder.glob("*.csv"))))
    pd.concat(frames, ignore_index=True).to_parquet(out, index=False)


def compare(out: Path, workspace: Path) -> None:
    theirs = pd.read_parquet(out).sort_values(["trade_date", "ts_code"], ignore_index=True)
    theirs = theirs.assign(volume=theirs["vol"] * 100, amount=theirs["amount"] * 1000)
    ours = pd.read_parquet(workspace / "datasets" / "daily_bars", dtype_backend="pyarrow")
    days = ours["date"].dt
    if not (
        len(ours) == len(theirs)
        and (ours["symbol"] == theirs["ts_code"]).all()
        and (days.year * 10000 + days.month * 100 + days.day == theirs["trade_date"]).all()
    ):
        sys.exit("the keys differ")
    for name in NUMBERS:
        if not np.allclose(ours[name].to_numpy(dtype=float), theirs[name], rtol=1e-14, atol=0):
            sys.exit(f"{name} differs")


if __name__ == "__main__":
    {"convert": convert, "tuned": tuned, "compare": compare}[sys.argv[1]](Path(sys.argv[2]), Path(sys.argv[3]))
