"""The peers' history in memory, with the universe, window30 and the 10-day label in NumPy."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

Array = NDArray[Any]
# Spread is map, or a thread pool's map.
Spread = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

WINDOW, CHANNELS, LAG, MIN_LISTED_DAYS, CLIP_AT = 30, 6, 11, 90, 3 * 1.4826
CLOSE, VWAP, VOLUME = 3, 4, 5
PRICES = ["open", "high", "low", "close", "pre_close", "volume", "amount"]


def read_market(workspace: Path) -> tuple[pl.DataFrame, list[pl.DataFrame]]:
    """Return the securities, and each day's bars with their stock's row among those."""
    securities = pl.read_parquet(workspace / "datasets/securities/*.parquet").sort("symbol")
    stock = pl.col("symbol").cast(pl.Enum(securities["symbol"])).to_physical().alias("stock")
    bars = pl.scan_parquet(workspace / "datasets/daily_bars/*.parquet").select("date", stock, "st", *PRICES)
    return securities, bars.collect().partition_by("date")


class History:
    """Adjusted bars by day, channel and stock. A suspended stock stays at its last close, without volume."""

    def __init__(self, securities: pl.DataFrame, days: int) -> None:
        self.listed = securities["list_date"].to_physical().to_numpy()
        self.level = np.ones(len(securities))
        self.bars = np.empty((days, CHANNELS, len(securities)))
        self.buyable = np.zeros((days, len(securities)), bool)
        self.universes: list[Array] = []

    def append(self, bars: pl.DataFrame) -> None:
        day, stock = len(self.universes), bars["stock"].to_numpy().astype(np.intp)
        open_, high, low, close, pre_close, volume, amount = (bars[name].to_numpy() for name in PRICES)
        self.level[stock] *= close / pre_close
        factor = self.level[stock] / close
        today = self.bars[day]
        today[:VOLUME], today[VOLUME] = self.level, 0
        for channel, price in enumerate((open_, high, low, close, amount / volume)):
            today[channel, stock] = price * factor
        today[VOLUME, stock] = volume / factor
        self.buyable[day, stock] = (high != low) | (high <= pre_close)
        seasoned = bars["date"].to_physical()[0] - self.listed[stock] >= MIN_LISTED_DAYS
        self.universes.append(np.sort(stock[seasoned & ~bars["st"].to_numpy()]))

    def window30(self, day: int, spread: Spread) -> Array:
        """Work on a few days at a time, which stay in the cache."""
        universe, step = self.universes[day], 2
        base = self.bars[day, [CLOSE] * VOLUME + [VOLUME]].take(universe, axis=1)
        features = np.empty((len(universe), WINDOW * CHANNELS), np.float32)

        def standardise(first: int) -> None:
            start = day + 1 - WINDOW + first
            x = self.bars[start : start + step].take(universe, axis=2)
            x /= base
            x = x.reshape(-1, len(universe))
            scratch = x.copy()
            centre = median(scratch)
            scratch -= centre
            reach = CLIP_AT * median(np.abs(scratch, out=scratch))
            reach[reach == 0] = np.inf
            np.clip(x, centre - reach, centre + reach, out=x)
            features[:, first * CHANNELS : (first + step) * CHANNELS] = z_score(x).T

        list(spread(standardise, range(0, WINDOW, step)))
        return features.reshape(-1, WINDOW, CHANNELS)

    def label(self, day: int) -> Array:
        universe = self.universes[day]
        gain = self.bars[day + LAG, VWAP, universe] / self.bars[day + 1, VWAP, universe] - 1
        return np.where(self.buyable[day + 1, universe], gain, np.nan)


def median(x: Array) -> Array:
    """Return each row's median, reordering it. np.median selects several places, and so without vector instructions."""
    middle = x.shape[1] // 2
    x.partition(middle)
    upper = x[:, middle : middle + 1].copy()
    return upper if x.shape[1] % 2 else (x[:, :middle].max(axis=1, keepdims=True) + upper) / 2


def z_score(x: Array) -> Array:
    """Standardise each row in place. One without spread becomes zeros."""
    x -= x.mean(axis=-1, keepdims=True)
    deviation = np.sqrt(np.einsum("...i,...i", x, x) / (x.shape[-1] - 1))[..., None]
    x *= 1 / np.where(deviation > 0, deviation, np.inf)
    return x
