# The peers live in an environment of their own, which the type checker does not see.
# mypy: disable-error-code="import-not-found, import-untyped"
"""The exported market as adjusted series, and as a folder that Qlib reads."""

import json
import logging
import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq
import qlib
from numpy.typing import NDArray

Series = NDArray[np.float64]
PRICES = ("open", "high", "low", "close", "vwap")
FIELDS = (*PRICES, "volume")
EARLIER_DAYS = 60  # that Alpha158 reads before a day


@dataclass
class Stock:
    """One stock's bars as traded."""

    symbol: str
    listed: int  # the first day of the calendar that is not before its listing
    days: NDArray[np.intp]
    bars: dict[str, Series]

    def ex_bars(self) -> NDArray[np.intp]:
        """Return the bars whose pre_close is not the close before."""
        return np.flatnonzero(self.bars["pre_close"][1:] != self.bars["close"][:-1]) + 1

    def adjusted(self, first_day: int, last_bar: int) -> dict[str, Series]:
        """Return every day from first_day as seen from a bar. A suspended day is at the last close, with no volume."""
        traded, worth = np.ones(last_bar + 1), np.ones(last_bar + 1)
        for bar in reversed([int(bar) for bar in self.ex_bars() if bar <= last_bar]):
            worth[:bar] = self.bars["pre_close"][bar] / traded[bar] * worth[bar]
            traded[:bar] = self.bars["close"][bar - 1]
        days = np.arange(first_day, self.days[last_bar] + 1)
        bars = np.searchsorted(self.days, days)
        suspended = self.days[bars] != days
        series = {
            name: np.where(suspended, self.bars["pre_close"][bars], self.bars[name][bars]) / traded[bars] * worth[bars]
            for name in PRICES
        }
        series["volume"] = np.where(suspended, 0, self.bars["volume"][bars] * (traded[bars] / worth[bars]))
        return series


class Market:
    """What the Go side exported, and the arguments that it passes to every script."""

    def __init__(self) -> None:
        self.folder, self.start, self.end = Path(sys.argv[1]), sys.argv[2], sys.argv[3]
        self.threads = int(sys.argv[4])
        bars = pq.read_table(self.folder / "daily_bars.parquet", filters=[("volume", ">", 0)]).to_pandas()
        bars["vwap"] = bars["amount"] / bars["volume"]
        self.calendar, bars["day"] = np.unique(bars["date"].to_numpy("datetime64[D]"), return_inverse=True)
        self.first_scored = int(np.searchsorted(self.calendar, np.datetime64(self.start)))
        securities = pq.read_table(self.folder / "securities.parquet").to_pydict()
        listings = dict(zip(securities["symbol"], securities["list_date"], strict=True))
        self.stocks = [
            Stock(
                symbol,
                int(np.searchsorted(self.calendar, np.datetime64(listings.get(symbol, own["date"].iloc[0]), "D"))),
                own["day"].to_numpy(),
                {name: own[name].to_numpy(np.float64) for name in (*FIELDS, "pre_close", "st")},
            )
            for symbol, own in bars.groupby("symbol")
            if own["day"].iloc[-1] >= self.first_scored
        ]

    def open_in_qlib(self, instruments: dict[str, tuple[int, dict[str, Series]]], dtype: str, **settings: Any) -> None:
        """Store instruments, each with its first day, in Qlib's format, and start Qlib on them with no disk cache."""
        root = self.folder / f"qlib-{np.dtype(dtype).name}"
        (root / "calendars").mkdir(parents=True)
        (root / "calendars" / "day.txt").write_text("\n".join(str(day) for day in self.calendar))
        for name, (first_day, series) in instruments.items():
            (root / "features" / name).mkdir(parents=True)
            for field, values in series.items():
                np.concatenate([[first_day], values]).astype(dtype).tofile(
                    root / "features" / name / f"{field}.day.bin"
                )
        qlib.init(
            provider_uri=str(root),
            kernels=self.threads,
            expression_cache=None,
            dataset_cache=None,
            logging_level=logging.ERROR,
            **settings,
        )

    def report(self, result: dict[str, Any]) -> None:
        """Leave a result for the Go side."""
        (self.folder / "result.json").write_text(json.dumps(result))


def measure(work: Callable[[], object]) -> dict[str, float]:
    """Count the CPU time of child processes too, which must have ended."""
    cpu, started = sum(os.times()[:4]), time.perf_counter()
    work()
    return {"Wall": time.perf_counter() - started, "CPU": sum(os.times()[:4]) - cpu}


def alpha158() -> tuple[list[str], list[str]]:
    """Return Qlib's own formulas and names, as its Alpha158 handler asks for them."""
    from qlib.contrib.data.handler import Alpha158

    formulas, names = Alpha158.get_feature_config(None)
    return formulas, names
