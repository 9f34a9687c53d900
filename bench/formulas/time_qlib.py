# The peers live in an environment of their own, which the type checker does not see.
# mypy: disable-error-code="import-not-found, import-untyped"
"""Time Alpha158 in Qlib and in KunQuant. Preparing their data and compiling KunQuant's library are not timed."""

import sys
from pathlib import Path
from typing import Any

import numpy as np
from KunQuant.Driver import KunCompilerConfig
from KunQuant.jit import cfake
from KunQuant.Op import Builder, Input, Output
from KunQuant.predefined.Alpha158 import AllData
from KunQuant.runner import KunRunner
from KunQuant.Stage import Function
from market_data import EARLIER_DAYS, FIELDS, PRICES, Market, Series, alpha158, measure
from qlib.data import D

LANES = 16  # KunQuant wants the stocks to fill its vectors


def kunquant_module(cache: Path) -> Any:
    library = cache / "alpha158" / f"alpha158.{cfake.CppCompilerConfig().dll_ext}"
    if not library.exists():
        print("compiling KunQuant's Alpha158, once")
        builder = Builder()
        with builder:
            inputs = {name: Input(name) for name in FIELDS}
            data = AllData(**inputs)
            data.vwap = inputs["vwap"]
            prices = [(name, inputs[name]) for name in PRICES if name != "close"]
            features, names = data.build({"kbar": {}, "price": {"windows": [0], "feature": prices}, "rolling": {}})
            for feature, name in zip(features, names, strict=True):
                Output(feature, name)
        cache.mkdir(exist_ok=True)
        layout = KunCompilerConfig(input_layout="TS", output_layout="TS")
        functions = [("alpha158", Function(builder.ops), layout)]
        cfake.compileit(
            functions, "alpha158", cfake.CppCompilerConfig(), tempdir=str(cache), keep_files=True, load=False
        )
    return KunRunner.Library.load(str(library))


def time_kunquant(market: Market, stocks: list[tuple[int, dict[str, Series]]], cache: Path) -> dict[str, float]:
    shape = (len(market.calendar), -(-len(stocks) // LANES) * LANES)
    inputs = {name: np.full(shape, np.nan, np.float32) for name in FIELDS}
    for column, (first_day, series) in enumerate(stocks):
        for name, values in series.items():
            inputs[name][first_day : first_day + len(values), column] = values
    library = kunquant_module(cache)
    module, start = library.getModule("alpha158"), market.first_scored - EARLIER_DAYS
    if len(module.getOutputNames()) != 158:
        raise SystemExit("KunQuant's library does not give 158 features")
    executor = KunRunner.createMultiThreadExecutor(market.threads)
    arguments = (executor, module, inputs, start, shape[0] - start)
    outputs = KunRunner.runGraph(*arguments)  # it is quickest when it may write over an earlier result
    costs = [measure(lambda: KunRunner.runGraph(*arguments, outputs)) for _ in range(3)]
    return min(costs, key=lambda cost: cost["Wall"])


def time_qlib(market: Market, sample: dict[str, tuple[int, dict[str, Series]]], stocks: int) -> dict[str, float]:
    """Return the cost for all stocks. Only what a sample costs beyond the first stock of each process is scaled up."""
    market.open_in_qlib(sample, "<f4")
    formulas, _ = alpha158()
    names, few = list(sample), market.threads
    if len(names) <= few:
        raise SystemExit("the sample has no more stocks than there are threads; lower -qlib-every")
    start_up = measure(lambda: D.features(names[:few], formulas, market.start, market.end))
    total = measure(lambda: D.features(names, formulas, market.start, market.end))
    scale = (stocks - few) / (len(names) - few)
    return {kind: start_up[kind] + (total[kind] - start_up[kind]) * scale for kind in total}


def main() -> None:
    market, every, cache = Market(), int(sys.argv[5]), Path(sys.argv[6])
    stocks = [(stock.listed, stock.adjusted(stock.listed, len(stock.days) - 1)) for stock in market.stocks]
    sample = {f"s{i}": stock for i, stock in enumerate(stocks[::every])}
    qlib_cost = time_qlib(market, sample, len(stocks))
    kunquant_cost = time_kunquant(market, stocks, cache)
    market.report({"Stocks": len(stocks), "Sampled": len(sample), "Qlib": qlib_cost, "KunQuant": kunquant_cost})


if __name__ == "__main__":
    main()
