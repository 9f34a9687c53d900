package optimise

import (
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/crosssection"
)

const (
	// shortlist is how many stocks are let in at a time, beside the holdings.
	shortlist = 300
	// rough is a tolerance at which prices are good enough to choose them.
	rough = 1e-2
)

// sift is seekReturn made quick. Few of a market's stocks end up being bought, so it solves for a shortlist, and then
// lets in any other that would gain at the resulting prices. The answer is the same, as no stock is left that would.
func (t *task) sift() (optimum, error) {
	if len(t.Stocks) < 3*shortlist {
		return t.seekReturn(t.spans, aim)
	}
	listed := t.firstShortlist()
	for within, steps := rough, 0; ; within = aim {
		spans := slices.Clone(t.spans)
		for i, s := range t.Stocks {
			if !listed[i] {
				spans[i].high = spans[i].clamp(s.Held)
			}
		}
		best, err := t.seekReturn(spans, within)
		if err != nil { // the limits may need stocks that are not on the list
			return t.seekReturn(t.spans, aim)
		}
		steps += best.steps
		gains := t.gains(best)
		if within == rough { // start afresh with those that are near to being bought
			clear(listed)
		} else if !passesOver(gains, listed) {
			best.steps = steps
			return best, nil
		}
		admit(listed, gains, shortlist)
		for i, gain := range gains {
			listed[i] = listed[i] || gain > 0
		}
	}
}

func (t *task) seekReturn(spans []span, within float64) (optimum, error) {
	g := newProgram(t.exposures, spans, t.bounds, t.reach)
	g.seekReturn(t.scale)
	return g.solve(within)
}

// firstShortlist takes the best stocks, the best members, and the largest, which keep tracking error down.
func (t *task) firstShortlist() []bool {
	n := len(t.Stocks)
	listed, alphas, ofMembers, sizes := make([]bool, n), make([]float64, n), make([]float64, n), make([]float64, n)
	for i, s := range t.Stocks {
		if alphas[i], ofMembers[i], sizes[i] = s.Alpha, math.NaN(), math.NaN(); s.Benchmark > 0 {
			ofMembers[i], sizes[i] = s.Alpha, s.Benchmark
		}
	}
	admit(listed, alphas, shortlist/2)
	admit(listed, ofMembers, shortlist/2)
	admit(listed, sizes, shortlist/3)
	return listed
}

// gains returns what a first unit of purchase adds for each stock at an optimum's prices, or NaN if none is allowed.
func (t *task) gains(o optimum) []float64 {
	gains := make([]float64, len(t.Stocks))
	t.charge(gains, slices.Clone(o.prices), o.rewards[1:])
	for i, s := range t.Stocks {
		if gains[i] = (s.Alpha-t.BuyCost)/t.scale - gains[i] - o.prices[t.turnover]; t.spans[i].high <= t.spans[i].clamp(s.Held) {
			gains[i] = math.NaN()
		}
	}
	return gains
}

func passesOver(gains []float64, listed []bool) bool {
	for i, gain := range gains {
		if gain > aim && !listed[i] {
			return true
		}
	}
	return false
}

// admit lists the n stocks of highest merit.
func admit(listed []bool, merits []float64, n int) {
	for i, place := range crosssection.Places(merits) {
		listed[i] = listed[i] || place > 0 && int(place) <= n
	}
}
