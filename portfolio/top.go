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

// remnant is the part of a full holding below which one is what a partly filled sale left over.
const remnant = 0.1

// Needs is only the day itself.
func (Top) Needs() Needs { return Needs{Lookback: 1} }

// Plan leaves the other holdings to drift, as trading them back would use up the turnover.
func (t Top) Plan(d Day) (Plan, error) {
	equity, full := float64(d.Account.Equity()), 1/float64(t.Stocks)
	weights, cash, held := map[market.Symbol]float64{}, float64(d.Account.Cash)/equity, len(d.Account.Holdings)
	weightOf := func(h Holding) float64 { return float64(h.Value()) / equity }
	sell := func(h Holding) { weights[h.Symbol], held, cash = 0, held-1, cash+weightOf(h) }

	// Remnants go without using a swap, though no more of them than make one holding.
	var free []Holding
	var swept float64
	for _, h := range d.worstFirst() {
		if weight := weightOf(h); weight < remnant*full && swept+weight <= full {
			swept += weight
			sell(h)
		} else {
			free = append(free, h)
		}
	}
	newcomers := slices.DeleteFunc(d.best(t.Stocks+held), func(s market.Symbol) bool {
		_, sold := weights[s]
		return !sold && d.Account.Holding(s).Shares > 0
	})
	for range min(len(free), int(float64(t.Stocks)*t.Turnover/2+1e-9)) {
		place := t.Stocks - held // of the newcomer that would replace the worst; negative while too many are held
		if place >= len(newcomers) || place >= 0 && d.byRank(newcomers[place], free[0].Symbol) > 0 {
			break
		}
		sell(free[0])
		free = free[1:]
	}
	newcomers = newcomers[:min(len(newcomers), max(0, t.Stocks-held))]
	each := min(full, max(0, cash)/float64(max(1, len(newcomers))))
	for _, symbol := range newcomers {
		weights[symbol], cash = each, cash-each
	}
	for _, h := range slices.Backward(free) {
		if more := min(full-weightOf(h), cash); more > 0 {
			weights[h.Symbol], cash = weightOf(h)+more, cash-more
		}
	}
	return Plan{Weights: weights}, nil
}
