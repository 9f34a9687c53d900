package portfolio

import (
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/market"
)

// Top holds a fixed number of stocks. It swaps the worst that it holds for the best that it does not, while the
// newcomer ranks higher, and at most Stocks × Turnover / 2 of them. The newcomers share the cash equally, up to
// 1/Stocks of the equity each; what they leave tops up the best holdings that are below that.
type Top config.Strategy

// Needs is only the day itself.
func (Top) Needs() Needs { return Needs{Lookback: 1} }

// Plan leaves the other holdings to drift, as trading them back would use up the turnover.
func (t Top) Plan(d Day) (Plan, error) {
	held, equity := len(d.Account.Holdings), float64(d.Account.Equity())
	free := d.worstFirst()
	newcomers := slices.DeleteFunc(d.best(t.Stocks+held), func(s market.Symbol) bool { return d.Account.Holding(s).Shares > 0 })
	weights, cash := map[market.Symbol]float64{}, float64(d.Account.Cash)/equity
	swaps := int(float64(t.Stocks)*t.Turnover/2 + 1e-9)
	for sold, h := range free {
		place := t.Stocks - held // of the newcomer that would replace it; negative while too many are held
		if sold == swaps || place >= len(newcomers) || place >= 0 && d.byRank(newcomers[place], h.Symbol) > 0 {
			break
		}
		weights[h.Symbol], held, cash = 0, held-1, cash+float64(h.Value())/equity
	}
	newcomers = newcomers[:min(len(newcomers), max(0, t.Stocks-held))]
	full := 1 / float64(t.Stocks)
	each := min(full, max(0, cash)/float64(max(1, len(newcomers))))
	for _, symbol := range newcomers {
		weights[symbol], cash = each, cash-each
	}
	for _, h := range slices.Backward(free) {
		weight := float64(h.Value()) / equity
		if _, sold := weights[h.Symbol]; !sold && weight < full && cash > 0 {
			weights[h.Symbol] = min(full, weight+cash)
			cash -= weights[h.Symbol] - weight
		}
	}
	return Plan{Weights: weights}, nil
}
