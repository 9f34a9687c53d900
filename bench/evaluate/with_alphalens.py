"""Evaluates a file of scores with alphalens-reloaded, from daily bars as traded.

Arguments: the scratch folder, the horizon, the number of groups. It reads bars.parquet, securities.parquet and
scores.parquet there, and writes result.json. Imports are not timed.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow.parquet as pq
from alphalens import performance, utils  # type: ignore[import-not-found]

MIN_LISTED_DAYS = 90


def now() -> dict[str, float]:
    return {"wall": time.perf_counter(), "cpu": time.process_time()}


def between(start: dict[str, float], end: dict[str, float]) -> dict[str, float]:
    return {clock: end[clock] - start[clock] for clock in start}


def read(path: Path) -> Any:
    """Symbols are read as categories, and dates as datetime64, which spares pandas a Python object a row."""
    return pq.read_table(path, read_dictionary=["symbol"]).to_pandas(date_as_object=False)


def forward_returns(bars: Any, securities: Any, horizon: int) -> Any:
    """The return from the next day's VWAP, for stocks of the universe that can then be bought.

    alphalens's own compute_forward_returns takes one price, and so cannot exit a suspended stock at its last close.
    """
    wide = bars[bars["volume"] > 0].set_index(["date", "symbol"]).astype(float).unstack()
    close, pre_close = wide["close"], wide["pre_close"]
    factor = (close.ffill().shift() / pre_close).fillna(1).cumprod()
    vwap = wide["amount"] / wide["volume"] * factor
    sealed = (wide["high"] == wide["low"]) & (wide["high"] > pre_close)
    returns = vwap.fillna((close * factor).ffill()).shift(-horizon - 1) / vwap.mask(sealed).shift(-1) - 1
    listed = securities.set_index("symbol")["list_date"].reindex(close.columns)
    seasoned = close.index.to_numpy()[:, None] >= (listed + pd.Timedelta(days=MIN_LISTED_DAYS)).to_numpy()
    returns = returns.where(close.notna() & (wide["st"] != 1) & seasoned).rename_axis(columns="asset")
    return returns.stack().dropna().to_frame(f"{horizon}D")


def main() -> None:
    folder, horizon, groups = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    start = now()
    scores = read(folder / "scores.parquet").set_index(["date", "symbol"])["score"]
    bars, securities = read(folder / "bars.parquet"), read(folder / "securities.parquet")
    loaded = now()
    returns = forward_returns(bars, securities, horizon)
    labelled = now()
    data = utils.get_clean_factor(scores, returns, quantiles=groups)
    ics = performance.factor_information_coefficient(data).iloc[:, 0].dropna()
    means = performance.mean_return_by_quantile(data, by_date=True, demeaned=False)[0].iloc[:, 0].unstack(0)
    turnovers = {q: performance.quantile_turnover(data["factor_quantile"], q, horizon) for q in range(1, groups + 1)}
    end = now()

    columns = {"rank_ic": ics}
    for quantile, turnover in turnovers.items():  # its highest quantile is our group 1
        columns[f"return_{groups + 1 - quantile}"] = means[quantile]
        columns[f"turnover_{groups + 1 - quantile}"] = turnover
    table = pd.DataFrame(columns).reindex(ics.index)
    result = {
        "reading": between(start, loaded),
        "labelling": between(loaded, labelled),
        "measuring": between(labelled, end),
        "rows": len(data),
        "dates": list(table.index.strftime("%Y-%m-%d")),
        "columns": table.astype(object).where(table.notna(), None).to_dict("list"),
    }
    (folder / "result.json").write_text(json.dumps(result))


if __name__ == "__main__":
    main()
