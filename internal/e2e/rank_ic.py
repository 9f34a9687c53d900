"""Recompute each signal's RankIC from exported scores and the raw bars, with none of the engine's code.

Usage: rank_ic.py BARS_FOLDER SCORES.parquet
"""

import json
import sys
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from scipy.stats import spearmanr

Floats = npt.NDArray[np.float64]
HORIZON = 10


def grid(table: Any, column: str, dates: Any, symbols: Any) -> Floats:
    """Return a column as dates x symbols, with NaN where there is no row."""
    values = np.full((len(dates), len(symbols)), np.nan)
    rows, columns = pc.index_in(table["date"], dates), pc.index_in(table["symbol"], symbols)
    values[rows.to_numpy(), columns.to_numpy()] = table[column].cast(pa.float64()).to_numpy()
    return values


def carried_forward(values: Floats) -> Floats:
    newest = np.where(np.isnan(values), 0, np.arange(len(values))[:, None])
    return np.take_along_axis(values, np.maximum.accumulate(newest, axis=0), axis=0)


def labels_of(bars: Any, dates: Any, symbols: Any) -> Floats:
    """Return adjusted vwap(t+11) / vwap(t+1) - 1, for the stocks that can be bought on t+1."""
    high, low, close, pre_close, volume, amount = (
        grid(bars, name, dates, symbols) for name in ("high", "low", "close", "pre_close", "volume", "amount")
    )
    ratio = np.ones_like(close)
    ratio[1:] = np.nan_to_num(carried_forward(close)[:-1] / pre_close[1:], nan=1)
    factor = np.cumprod(ratio, axis=0)
    vwap = amount / volume * factor
    entry = np.where((high == low) & (high > pre_close), np.nan, vwap)
    leave = np.where(np.isnan(vwap), carried_forward(close * factor), vwap)
    labels = np.full_like(close, np.nan)
    labels[: -HORIZON - 1] = leave[HORIZON + 1 :] / entry[1:-HORIZON] - 1
    return labels


def figures_of(scores: Floats, labels: Floats, years: npt.NDArray[np.int64]) -> dict[str, Any]:
    ics = np.full(len(scores), np.nan)
    for day, (score, label) in enumerate(zip(scores, labels, strict=True)):
        both = ~np.isnan(score + label)
        if both.any():
            ics[day] = spearmanr(score[both], label[both]).statistic
    ics, years = ics[~np.isnan(ics)], years[~np.isnan(ics)]
    return {
        "days": len(ics),
        "rank_ic": round(ics.mean(), 5),
        "icir": round(ics.mean() / ics.std(ddof=1), 3),
        "by_year": {int(year): round(ics[years == year].mean(), 4) for year in np.unique(years)},
    }


def main(bars_folder: str, scores_file: str) -> None:
    bars = pq.read_table(bars_folder, filters=pc.field("volume") > 0)
    dates, symbols = pc.unique(bars["date"]).sort(), pc.unique(bars["symbol"])
    labels, years = labels_of(bars, dates, symbols), pc.year(dates).to_numpy()
    figures = {}
    for signal in pc.unique(pq.read_table(scores_file, columns=["signal"])["signal"]).to_pylist():
        scores = pq.read_table(scores_file, filters=pc.field("signal") == signal)
        figures[signal] = figures_of(grid(scores, "score", dates, symbols), labels, years)
    print(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
