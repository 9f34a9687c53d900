package benchmark

import (
	"maps"
	"slices"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
)

// StandInNote is what a report says of a basket that is a stand-in.
const StandInNote = "index_weights has no CNI 2000, so the 2,000 largest stocks outside the top 1,000 stand in for it"

const passedOver, taken = 1000, 2000

// standIn ranks the stocks that traded in the month before the day's by their last market cap, and weighs them by float.
func standIn(p *panel.Panel, day market.Date) (Basket, error) {
	type size struct{ total, float float64 }
	monthEnd, sizes := day.MonthStart()-1, map[market.Symbol]size{}
	days := p.Calendar().Between(monthEnd.MonthStart(), monthEnd)
	for _, before := range slices.Backward(days) {
		bars, totals, floats := p.Bars(before), p.TotalShares(before), p.FloatShares(before)
		for row, symbol := range bars.Symbols {
			if _, seen := sizes[symbol]; !seen && totals[row] > 0 && floats[row] > 0 {
				sizes[symbol] = size{totals[row] * bars.Close[row], floats[row] * bars.Close[row]}
			}
		}
	}
	if len(sizes) <= passedOver {
		return Basket{}, panel.Incomplete("index_weights has no members of %s on or before %s, and %d stocks with share counts in the month before are too few to stand in; import its members",
			CNI2000.Code, day, len(sizes))
	}
	symbols := slices.Sorted(maps.Keys(sizes))
	caps := make([]float64, len(symbols))
	for s, symbol := range symbols {
		caps[s] = sizes[symbol].total
	}
	b := Basket{Snapshot: days[len(days)-1], StandIn: true}
	for s, place := range crosssection.Places(caps) {
		if place > passedOver && place <= passedOver+taken {
			b.Symbols, b.Weights = append(b.Symbols, symbols[s]), append(b.Weights, sizes[symbols[s]].float)
		}
	}
	b.normalise()
	return b, nil
}
