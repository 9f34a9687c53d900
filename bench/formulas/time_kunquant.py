# The peers live in an environment of their own, which the type checker does not see.
# mypy: disable-error-code="import-not-found, import-untyped"
"""Time Alpha158 in KunQuant, in batch and for one new bar, and compare its values with the engine's.

Compiling its libraries, adjusting its inputs and laying them out are not timed.
"""

import hashlib
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from KunQuant.Driver import KunCompilerConfig
from KunQuant.jit import cfake
from KunQuant.Op import Builder, Input, Output
from KunQuant.predefined.Alpha158 import AllData
from KunQuant.runner import KunRunner
from KunQuant.Stage import Function
from market_data import EARLIER_DAYS, FIELDS, PRICES, Market, measure
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Cost = dict[str, float]
LANES = 8  # KunQuant wants the stocks to fill its vectors
# Of a value, or of 1 if it is smaller, by the precision in which KunQuant worked.
TOLERANCES = {"float32": 1e-3, "float64": 1e-5}


def library(cache: Path) -> Any:
    """Batches use STs, its quickest layout. The stream has the settings that its manual gives."""
    cache /= hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:8]  # an edit here may change the code
    path = cache / "kunquant" / f"kunquant.{cfake.CppCompilerConfig().dll_ext}"
    if not path.exists():
        stream = KunCompilerConfig(
            partition_factor=8, input_layout="STREAM", output_layout="STREAM", options={"opt_reduce": False}
        )
        batch = KunCompilerConfig(blocking_len=LANES, input_layout="STs", output_layout="STs")
        exact = KunCompilerConfig(dtype="double", input_layout="TS", output_layout="TS", options={"no_fast_stat": True})
        cache.mkdir(parents=True, exist_ok=True)
        functions = [("batch", alpha158(), batch), ("stream", alpha158(), stream), ("float64", alpha158(), exact)]
        compiler = cfake.CppCompilerConfig()
        cfake.compileit(functions, "kunquant", compiler, tempdir=str(cache), keep_files=True, load=False)
    return KunRunner.Library.load(str(path))


def alpha158() -> Any:
    builder = Builder()
    with builder:
        inputs = {name: Input(name) for name in FIELDS}
        data = AllData(**inputs)
        data.vwap = inputs["vwap"]
        prices = [(name, inputs[name]) for name in PRICES if name != "close"]
        features, names = data.build({"kbar": {}, "price": {"windows": [0], "feature": prices}, "rolling": {}})
        for feature, name in zip(features, names, strict=True):
            Output(feature, name)
    return Function(builder.ops)


def by_day_and_stock(market: Market) -> dict[str, Array]:
    shape = (len(market.calendar), -(-len(market.stocks) // LANES) * LANES)
    inputs = {name: np.full(shape, np.nan) for name in FIELDS}
    for column, stock in enumerate(market.stocks):
        for name, values in stock.adjusted(stock.listed, len(stock.days) - 1).items():
            inputs[name][stock.listed : stock.listed + len(values), column] = values
    return inputs


def quickest(rounds: int, work: Callable[[], object]) -> Cost:
    return min((measure(work) for _ in range(rounds)), key=lambda cost: cost["Wall"])


def time_batch(executor: Any, module: Any, inputs: dict[str, Array], first: int, rounds: int) -> tuple[Cost, Any]:
    """Return the cost of the days from the first on, and their outputs by block of stocks, day and lane."""
    days = len(inputs["close"]) - first
    blocks = {name: x[first:].reshape(days, -1, LANES).transpose(1, 0, 2).copy() for name, x in inputs.items()}
    outputs = KunRunner.runGraph(executor, module, blocks, 0, days)  # it is quickest when it may write over these
    return quickest(rounds, lambda: KunRunner.runGraph(executor, module, blocks, 0, days, outputs)), outputs


def time_stream(executor: Any, module: Any, inputs: dict[str, Array], plan: Any) -> tuple[Cost, Array]:
    """Return the cost of a bar with warm state, and the last day's values. Copying them out is not timed."""
    days, stocks = inputs["close"].shape
    stream = KunRunner.StreamContext(executor, module, stocks)
    handles = {name: stream.queryBufferHandle(name) for name in FIELDS}
    coming = iter(range(days - plan["Rounds"] * plan["Bars"] - EARLIER_DAYS, days))

    def push(bars: int) -> None:
        for _ in range(bars):
            day = next(coming)
            for name, handle in handles.items():
                stream.pushData(handle, inputs[name][day])
            stream.run()

    push(EARLIER_DAYS)
    cost = quickest(plan["Rounds"], lambda: push(plan["Bars"]))
    last = np.stack([stream.getCurrentBuffer(stream.queryBufferHandle(name)) for name in plan["Names"]], axis=1)
    return {kind: seconds / plan["Bars"] for kind, seconds in cost.items()}, last


def agrees(market: Market, checked: Any, day: int, theirs: Array) -> NDArray[np.bool_]:
    """Compare the stocks that traded on every day of the window.

    KunQuant gives no values after a listing, and its CORD takes a suspension for a volume of 1e-12.
    """
    own = np.fromfile(market.folder / f"{checked['Date']}.f32", np.float32).reshape(len(checked["Symbols"]), -1)
    window = np.arange(day - EARLIER_DAYS, day + 1)
    columns = {stock.symbol: i for i, stock in enumerate(market.stocks) if np.isin(window, stock.days).all()}
    own = own[[symbol in columns for symbol in checked["Symbols"]]]
    theirs = theirs[[columns[symbol] for symbol in checked["Symbols"] if symbol in columns]]
    theirs = np.where(np.isfinite(theirs), theirs, 0)
    return np.asarray(np.abs(own - theirs) <= TOLERANCES[theirs.dtype.name] * np.maximum(1, np.abs(own)))


def summary(close: NDArray[np.bool_], names: list[str], precision: str) -> dict[str, Any]:
    shares = close.mean(axis=0)
    worst = {"Worst": names[int(shares.argmin())], "WorstShare": float(shares.min())}
    return {"Tolerance": TOLERANCES[precision], "Values": close.size, "Share": float(close.mean()), **worst}


def main() -> None:
    market = Market()
    plan = json.loads((market.folder / "plan.json").read_text())
    names, exact, compiled = plan["Names"], by_day_and_stock(market), library(Path(sys.argv[5]))
    inputs: dict[str, Array] = {name: x.astype(np.float32) for name, x in exact.items()}
    executor, module = KunRunner.createMultiThreadExecutor(market.threads), compiled.getModule("batch")
    first, last = market.first_scored - EARLIER_DAYS, len(market.calendar) - 1
    batch, outputs = time_batch(executor, module, inputs, first, plan["Rounds"])
    in_batch = []
    for checked in plan["Checked"]:
        day = int(np.searchsorted(market.calendar, np.datetime64(checked["Date"])))
        theirs = np.stack([outputs[name][:, day - first].ravel() for name in names], axis=1)
        in_batch.append(agrees(market, checked, day, theirs))
    window, _ = time_batch(executor, module, inputs, last - EARLIER_DAYS, plan["Rounds"])
    stream, streamed = time_stream(executor, compiled.getModule("stream"), inputs, plan)
    outputs = KunRunner.runGraph(executor, compiled.getModule("float64"), exact, last - EARLIER_DAYS, EARLIER_DAYS + 1)
    in_float64 = np.stack([outputs[name][-1] for name in names], axis=1)
    agreements = {
        "InBatch": summary(np.concatenate(in_batch), names, "float32"),
        "InStream": summary(agrees(market, plan["Checked"][0], last, streamed), names, "float32"),
        "InFloat64": summary(agrees(market, plan["Checked"][0], last, in_float64), names, "float64"),
    }
    market.report({"Batch": batch, "Window": window, "Stream": stream, **agreements})


if __name__ == "__main__":
    main()
