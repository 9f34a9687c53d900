package portfolio

import (
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/market"
)

// Ranked buys the few best stocks at each rebalance, for 1/HoldDays of the equity; after the first HoldDays days,
// spare cash raises that up to CatchUp times. Where cash is short it sells, worst first, holdings that it has not
// added to for HoldDays days. Rank r gets money in proportion to 1/ln(r+1), up to MaxWeight.
type Ranked config.Strategy

// Needs enough of the account's past to tell the holdings' ages.
func (r Ranked) Needs() Needs { return Needs{Lookback: 1, HoldingDays: r.HoldDays} }

// Plan never sells one of the day's best.
func (r Ranked) Plan(d Day) (Plan, error) {
	equity, best := float64(d.Account.Equity()), d.best(r.Stocks)
	weights, cash, budget := map[market.Symbol]float64{}, float64(d.Account.Cash)/equity, 1/float64(r.HoldDays)
	for _, h := range d.worstFirst() {
		// The sale comes a day after this close.
		if cash < budget && h.Days+1 >= r.HoldDays && !slices.Contains(best, h.Symbol) {
			weights[h.Symbol], cash = 0, cash+float64(h.Value())/equity
		}
	}
	if d.Account.Days >= r.HoldDays {
		budget *= r.CatchUp
	}
	part, parts := func(i int) float64 { return 1 / math.Log(float64(i+2)) }, 0.0
	for i := range best {
		parts += part(i)
	}
	for i, symbol := range best {
		held := float64(d.Account.Holding(symbol).Value()) / equity
		if wanted := min(r.MaxWeight, held+min(budget, cash)*part(i)/parts); wanted > held {
			weights[symbol] = wanted
		}
	}
	return Plan{Weights: weights}, nil
}
