package enhance

import (
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features/benchmark"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/portfolio"
	"github.com/dailyalpha/dailyalpha/portfolio/optimise"
)

// returnOfAScore is what one deviation of score is expected to earn while it is held: an IC of 0.1 times a month's
// spread of returns, 10%. It matters only beside costs.
const returnOfAScore = 0.01

// Pose sets out the day's problem, over the stocks that are scored, held or in the index.
func (s Strategy) Pose(d portfolio.Day) (Rebalance, error) {
	alphas := slices.Clone(d.Scores)
	if !crosssection.ZScore(alphas) {
		return Rebalance{}, fmt.Errorf("on %s the %d scores are all alike, so there is nothing to choose by; check their source", d.Date, len(alphas))
	}
	basket, err := benchmark.Named(s.Settings.Index).On(d.Panel, d.Date)
	if err != nil {
		return Rebalance{}, err
	}
	symbols := slices.Concat(d.Symbols, basket.Symbols)
	for _, h := range d.Account.Holdings {
		symbols = append(symbols, h.Symbol)
	}
	slices.Sort(symbols)
	model, err := s.Risk.On(d.Panel, d.Date, slices.Compact(symbols))
	if err != nil {
		return Rebalance{}, err
	}
	p := &optimise.Problem{
		Stocks: make([]optimise.Stock, len(model.Symbols)), Industries: model.Industries, Styles: model.Styles,
		Exposures: model.Exposures, Covariance: model.Covariance, Budget: 1, Limits: s.limits(d.Account),
	}
	p.BuyCost, p.SellCost = s.costs(d.TradeDate())
	worst, equity := slices.Min(alphas), float64(d.Account.Equity())
	for i, symbol := range model.Symbols {
		h := d.Account.Holding(symbol)
		stock := optimise.Stock{
			Name: symbol.String(), Alpha: returnOfAScore * worst, Held: float64(h.Value()) / equity, Benchmark: basket.Weight(symbol),
			Floor: float64(market.Fen(max(0, h.Shares-h.Sellable))*h.Price) / equity, Industry: model.Industry[i], SpecificVariance: model.Specific[i],
		}
		stock.Ceiling = stock.Held
		if row, scored := slices.BinarySearch(d.Symbols, symbol); scored {
			stock.Alpha, stock.Ceiling = returnOfAScore*alphas[row], max(1, stock.Held)
		}
		switch {
		case d.Fixed(h) != "" || s.Settings.SkipLimitHit && atLimit(d, symbol):
			stock.Floor, stock.Ceiling = stock.Held, stock.Held
		case s.Settings.SkipLimitHit && isBarred(d, symbol):
			stock.Ceiling = stock.Floor
		}
		p.Stocks[i] = stock
	}
	return Rebalance{Problem: p, Model: model, standIn: basket.StandIn}, nil
}

func (s Strategy) limits(account portfolio.Account) optimise.Limits {
	l := optimise.NoLimits()
	l.TrackingError, l.Industry, l.Style, l.Members = s.Settings.TrackingError, s.Settings.Industry, s.Settings.Style, s.Settings.MinMembers
	l.Stock = s.Settings.Stock
	if s.Settings.Turnover < config.NoTurnoverLimit && len(account.Holdings) > 0 {
		l.Turnover = s.Settings.Turnover
	}
	return l
}

// costs returns the tariff's rates for an order so large that the least commission does not count.
func (s Strategy) costs(day market.Date) (buying, selling float64) {
	const large = 1e12
	tariff := portfolio.Tariff{Costs: s.Costs, Date: day}
	return float64(tariff.Fees(large, false).Total()) / large, float64(tariff.Fees(large, true).Total()) / large
}

func atLimit(d portfolio.Day, symbol market.Symbol) bool {
	up, down := d.AtLimit(symbol)
	return up || down
}

// isBarred reports whether a stock that traded on the day is in Beijing or under special treatment.
func isBarred(d portfolio.Day, symbol market.Symbol) bool {
	bars := d.Panel.Bars(d.Date)
	row, _ := slices.BinarySearch(bars.Symbols, symbol)
	st, _ := d.Panel.BarST(d.Date, bars, row)
	return st || symbol.Exchange() == market.BJ
}
