# The peers live in an environment of their own, which the type checker does not see.
# mypy: disable-error-code="import-not-found, import-untyped"
"""Time Alpha158 in Qlib. Preparing its files is not timed."""

import sys

from market_data import Market, Series, alpha158, measure
from qlib.data import D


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
    market, every = Market(), int(sys.argv[5])
    sample = {
        f"s{i}": (stock.listed, stock.adjusted(stock.listed, len(stock.days) - 1))
        for i, stock in enumerate(market.stocks[::every])
    }
    stocks = len(market.stocks)
    market.report({"Stocks": stocks, "Sampled": len(sample), "Qlib": time_qlib(market, sample, stocks)})


if __name__ == "__main__":
    main()
