# The peers live in an environment of their own, which the type checker does not see.
# mypy: disable-error-code="import-not-found, import-untyped, misc"
"""Backtest the exported scores in Qlib: with its own top-k strategy, which is timed, and with the engine's top rule."""

import json
import sys
from typing import Any

import numpy as np
import pandas as pd
from market_data import Market, Series, Stock, measure
from qlib.backtest import backtest
from qlib.backtest.decision import Order, TradeDecisionWO
from qlib.backtest.exchange import Exchange
from qlib.contrib.strategy import TopkDropoutStrategy

CHINEXT_REFORM = np.datetime64("2020-08-24")


def quotes(market: Market, stock: Stock) -> dict[str, Series]:
    """Return a stock's adjusted series, NaN on suspended days, and on which days its VWAP is at each limit."""
    bars = stock.bars
    vwap = np.clip(bars["vwap"], bars["low"], bars["high"])
    factor = np.cumprod(np.concatenate([[1], bars["close"][:-1] / bars["pre_close"][1:]]))
    wide = stock.symbol.startswith("68") | (
        stock.symbol.startswith("30") & (market.calendar[stock.days] >= CHINEXT_REFORM)
    )

    def limits(percent: Any) -> tuple[Any, Any, Any]:
        up, down = ((np.rint(100 * bars["pre_close"]) * (100 + side * percent) + 50) // 100 for side in (1, -1))
        return up, down, (np.rint(100 * bars["high"]) <= up) & (np.rint(100 * bars["low"]) >= down)

    # An ST stock whose bar passes 5% has its board's limits, as in the weeks before a delisting.
    up, down, limited = limits(np.where(wide, 20, np.where((bars["st"] == 1) & limits(5)[2], 5, 10)))
    traded = {
        "close": bars["close"] * factor,
        "vwap": vwap * factor,
        "volume": bars["volume"] / factor,
        "factor": factor,
        "change": bars["close"] / bars["pre_close"] - 1,
        "at_up": limited & (np.rint(100 * vwap) >= up),
        "at_down": limited & (np.rint(100 * vwap) <= down),
    }
    series = {name: np.full(stock.days[-1] - stock.days[0] + 1, np.nan) for name in traded}
    for name, values in traded.items():
        series[name][stock.days - stock.days[0]] = values
    return series


class TopRule(TopkDropoutStrategy):
    """The top rule of docs/backtests.md. Qlib's exchange still fills, blocks, caps, rounds and charges its orders."""

    def generate_trade_decision(self, execute_result: Any = None) -> Any:
        step = self.trade_calendar.get_trade_step()
        today, before = self.trade_calendar.get_step_time(step), self.trade_calendar.get_step_time(step, shift=1)
        exchange, position = self.trade_exchange, self.trade_position
        ranked = self.signal.get_signal(*before).sort_values(ascending=False, kind="stable").index
        rank = {stock: place for place, stock in enumerate(ranked)}
        amounts = position.get_stock_amount_dict()
        worth = {stock: amount * position.get_stock_price(stock) for stock, amount in amounts.items()}
        free = [stock for stock in amounts if not exchange.check_stock_suspended(stock, *before)]
        free.sort(key=lambda stock: (rank.get(stock, len(rank)), stock))
        full = position.calculate_value() / self.topk
        sold = [stock for stock in free if worth[stock] < full / 10]
        free = [stock for stock in free if stock not in sold]
        newcomers = [stock for stock in ranked[: 3 * self.topk] if stock not in amounts or stock in sold]
        for stock in free[::-1][: self.n_drop]:
            place = self.topk - len(amounts) + len(sold)
            if place >= 0 and rank[newcomers[place]] > rank.get(stock, len(rank)):
                break
            sold.append(stock)
        newcomers = newcomers[: max(0, self.topk - len(amounts) + len(sold))]
        cash = position.get_cash() + sum(worth[stock] for stock in sold)
        spend = {stock: min(full, cash / len(newcomers)) - worth.get(stock, 0) for stock in newcomers}
        cash -= sum(spend[stock] + worth.get(stock, 0) for stock in newcomers)
        for stock in free:
            if stock in rank and stock not in sold and worth[stock] < full and cash > 0:
                spend[stock] = min(full - worth[stock], cash)
                cash -= spend[stock]
        sales = [Order(stock, amounts[stock], Order.SELL, *today) for stock in sold if stock not in spend]
        planned = position.get_cash() + sum(worth[order.stock_id] for order in sales) * (1 - exchange.close_cost)
        share = min(1, planned / max(1, sum(spend.values()) * (1 + exchange.open_cost)))
        purchases = [
            Order(stock, share * spend[stock] / exchange.get_close(stock, *before), Order.BUY, *today)
            for stock in sorted(spend, key=rank.__getitem__)
        ]
        return TradeDecisionWO(sales + self.afford(sales, purchases), self)

    def afford(self, sales: list[Any], purchases: list[Any]) -> list[Any]:
        """Where cash is short, shrink all purchases alike. Qlib would drop the last ones."""
        cash, cost = self.trade_position.get_cash(), 0.0
        for order in sales + purchases:
            value, fees, _ = self.trade_exchange.deal_order(order, dealt_order_amount={})
            if order.direction == Order.SELL:
                cash += value - fees
            else:
                cost += value + fees
        for order in purchases:
            order.amount = order.deal_amount * min(1, cash / max(1, cost))
        return purchases


def main() -> None:
    market, rules = Market(), json.loads(sys.argv[5])
    market.open_in_qlib({s.symbol.lower(): (int(s.days[0]), quotes(market, s)) for s in market.stocks}, "<f4")
    shared: dict[str, Any] = {}

    def load() -> None:
        scores = pd.read_parquet(market.folder / "scores.parquet")
        index = [pd.to_datetime(scores["date"]).rename("datetime"), scores["symbol"].rename("instrument")]
        shared["signal"] = scores.set_index(index)["score"]
        shared["exchange"] = Exchange(
            start_time=shared["signal"].index[0][0],
            end_time=market.end,
            codes=[stock.symbol for stock in market.stocks],
            deal_price="$vwap",
            limit_threshold=("$at_up", "$at_down"),
            volume_threshold=("current", f"{rules['VolumeShare']}*$volume"),
            open_cost=rules["OnPurchases"],
            close_cost=rules["OnSales"],
            min_cost=0,
            trade_unit=100,
        )

    def run(strategy: Any) -> None:
        portfolios, _ = backtest(
            market.start,
            market.end,
            strategy(
                signal=shared["signal"],
                topk=rules["Stocks"],
                n_drop=rules["Swaps"],
                risk_degree=1,
                forbid_all_trade_at_limit=False,
            ),
            {
                "class": "SimulatorExecutor",
                "module_path": "qlib.backtest.executor",
                "kwargs": {"time_per_step": "day", "generate_portfolio_metrics": True},
            },
            benchmark=pd.Series(0.0, pd.DatetimeIndex(market.calendar)),
            account=rules["Capital"],
            exchange_kwargs={"exchange": shared["exchange"]},
        )
        days = portfolios["1day"][0]
        result[strategy.__name__] = {"Equity": days["account"].tolist(), "Fees": float(days["total_cost"].iloc[-1])}

    result: dict[str, Any] = {"Loading": measure(load)}
    result["Trading"] = measure(lambda: run(TopkDropoutStrategy))
    run(TopRule)
    market.report(result)


if __name__ == "__main__":
    main()
