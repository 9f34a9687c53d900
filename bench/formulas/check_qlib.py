# The peers live in an environment of their own, which the type checker does not see.
# mypy: disable-error-code="import-not-found, import-untyped"
"""Compare the engine's values with Qlib's.

Qlib knows one adjusted series for each instrument, where the engine adjusts from the scored day. So each stretch
between a stock's ex-dividend days becomes an instrument of its own. Qlib reads them as float64: rounded to float32,
as its own files are, the prices alone would move ratios such as (close - open) / (high - low) in the fourth digit.
"""

import json
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from market_data import EARLIER_DAYS, Market, alpha158
from numpy.typing import NDArray
from qlib.config import C
from qlib.data import D
from qlib.data.data import FeatureProvider

TOLERANCE = 1e-6  # of a value, or of 1 if it is smaller: eight steps of a float32
MOST_ASKED_AGAIN = 50


class Float64Provider(FeatureProvider):  # type: ignore[misc]
    """Reads Qlib's file format with float64 in place of float32."""

    def feature(self, instrument: str, field: str, start_index: int, end_index: int, freq: str) -> Any:
        stored = np.fromfile(Path(C.dpm.get_data_uri(freq)) / "features" / instrument / f"{field[1:]}.day.bin", "<f8")
        first = int(stored[0])
        start, end = max(start_index, first), min(end_index + 1, first + len(stored) - 1)
        return pd.Series(stored[1:][start - first : end - first], index=pd.RangeIndex(start, end))


def gaps_between(own: NDArray[np.float32], theirs: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return 0 where both are missing, and infinity where only one is."""
    gaps = np.nan_to_num(np.abs(own - theirs) / np.maximum(1, np.abs(theirs)), nan=np.inf)
    return np.asarray(np.where(np.isnan(own) & ~np.isfinite(theirs), 0, gaps), np.float32)


def compare(path: Path, names: list[str], formulas: list[str], table: Any) -> dict[str, Any]:
    """Where the two differ, ask Qlib again for that day alone.

    Its running sums keep a residue of values that have left the window. After a suspension that can be all there is,
    and then Qlib disagrees with itself.
    """
    theirs = table.to_numpy(np.float32, copy=True)
    own = np.fromfile(path, np.float32).reshape(theirs.shape)
    asked_again = np.argwhere(gaps_between(own, theirs) > TOLERANCE)[:MOST_ASKED_AGAIN]
    for row, column in asked_again:
        instrument, day = table.index[row]
        alone = D.features([instrument], [formulas[column]], day, day).iloc[0, 0]
        print(f"{names[column]}: engine {own[row, column]}, Qlib {theirs[row, column]}, Qlib for the day alone {alone}")
        theirs[row, column] = alone
    gaps = gaps_between(own, theirs)
    return {
        "Name": path.stem,
        "Values": own.size,
        "Identical": int((gaps == 0).sum()),
        "Missing": int(np.isnan(own).sum()),
        "AskedAgain": len(asked_again),
        "Beyond": int((gaps > TOLERANCE).sum()),
        "Gap": min(float(gaps.max()), 1e30),  # JSON has no infinity
        "Worst": names[int(gaps.max(axis=0).argmax())],
    }


def main() -> None:
    market = Market()
    checks = json.loads((market.folder / "checks.json").read_text())
    formulas, names = alpha158()
    if names != checks["alpha158"]:
        raise SystemExit("the engine's Alpha158 has other names than Qlib's, or another order")
    stocks = {stock.symbol: stock for stock in market.stocks}
    instruments, rows = {}, []
    counts = {"Stocks": len(checks["symbols"]), "Suspended": 0, "ExDays": 0, "Listings": 0}
    for place, stock in enumerate(stocks[symbol] for symbol in checks["symbols"]):
        first = int(np.searchsorted(stock.days, market.first_scored))
        cuts = [first, *(int(bar) for bar in stock.ex_bars() if bar > first), len(stock.days)]
        counts["Suspended"] += int((np.diff(stock.days[first:]) - 1).sum())
        counts["ExDays"] += len(cuts) - 2
        counts["Listings"] += stock.listed >= market.first_scored
        for start, end in pairwise(cuts):
            name, first_day = f"s{place}_{start}", max(stock.listed, int(stock.days[start]) - EARLIER_DAYS)
            instruments[name] = (first_day, stock.adjusted(first_day, end - 1))
            rows += [(market.calendar[day], place, name) for day in stock.days[start:end]]
    provider = {"class": Float64Provider.__name__, "module_path": "check_qlib"}
    market.open_in_qlib(instruments, "<f8", feature_provider=provider)
    # Qlib loads too little before its first day for EMA and Delta, so that day comes well before those compared.
    early = str(market.calendar[market.first_scored - EARLIER_DAYS])
    table = D.features(list(instruments), formulas + checks["operators"], early, market.end)
    rows.sort()
    wanted = pd.MultiIndex.from_arrays([[row[2] for row in rows], pd.DatetimeIndex([row[0] for row in rows])])
    table, operators = table.reindex(wanted), checks["operators"]
    groups = [
        compare(market.folder / "alpha158.f32", names, formulas, table.iloc[:, : len(names)]),
        compare(market.folder / "operators.f32", operators, operators, table.iloc[:, len(names) :]),
    ]
    market.report({**counts, "Tolerance": TOLERANCE, "Groups": groups})


if __name__ == "__main__":
    main()
