package risk

import (
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
)

const (
	specificHalfLife = 63
	// peerDays is how many of a stock's latest days the variance of its peers counts for. A full history weighs 86.
	peerDays = 20
	// sizeBands are half a deviation wide, and the outer ones open.
	sizeBands = 8
)

// tally is a weighted sum of squared residuals.
type tally struct{ squares, weight float64 }

func (t *tally) add(more tally) { t.squares, t.weight = t.squares+more.squares, t.weight+more.weight }

// shrunkTo returns the mean square, with a prior that counts for peerDays.
func (t tally) shrunkTo(prior float64) float64 {
	return (t.squares + peerDays*prior) / (t.weight + peerDays)
}

// specificVariances shrinks each stock's exponentially weighted squared residual towards that of the market's stocks
// of its size. The shorter its history, the more it is like them.
func specificVariances(m *Model, latest *section, history []*regression) []float64 {
	var all tally
	var bands [sizeBands]tally
	sizes := latest.style("size")
	inMarket := tallies(latest.symbols, history)
	for i, own := range inMarket {
		all.add(own)
		bands[band(sizes, i)].add(own)
	}
	if k := slices.Index(m.Styles, "size"); k >= 0 {
		sizes = m.Exposures[k]
	}
	variances, rows := make([]float64, len(m.Symbols)), make([]int, len(m.Symbols))
	latest.find(rows, m.Symbols)
	others := tallies(panel.AbsentFrom(latest.symbols, m.Symbols), history)
	for i, row := range rows {
		var own tally
		if row >= 0 {
			own = inMarket[row]
		} else {
			own, others = others[0], others[1:]
		}
		variances[i] = market.DaysAYear * own.shrunkTo(bands[band(sizes, i)].shrunkTo(all.squares/max(1, all.weight)))
	}
	return variances
}

func band(sizes []float64, i int) int {
	if sizes == nil {
		return 0
	}
	return int(min(max(2*sizes[i]+sizeBands/2, 0), sizeBands-1))
}

// tallies finds the stocks' rows once for each month, whose regressions share a section.
func tallies(symbols []market.Symbol, history []*regression) []tally {
	sums, rows := make([]tally, len(symbols)), make([]int, len(symbols))
	for d, weight := range decay(len(history), specificHalfLife) {
		r := history[d]
		if d == 0 || r.section != history[d-1].section {
			r.section.find(rows, symbols)
		}
		for i, row := range rows {
			if row >= 0 && !math.IsNaN(r.residuals[row]) {
				sums[i].add(tally{weight * r.residuals[row] * r.residuals[row], weight})
			}
		}
	}
	return sums
}
