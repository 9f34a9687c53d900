package evaluate

import (
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
)

const (
	maxGroups = 20
	// twentieths is the number of groups whose first is the top 5%.
	twentieths = 20
	// scoreMADs is where scores are clipped before a regression, as factors are.
	scoreMADs = 5
)

// sample is some stocks of one day, in symbol order, with what followed. It has no NaN.
type sample struct {
	symbols             []market.Symbol
	labelRanks, returns []float64
}

// newSample takes over the labels' memory.
func newSample(symbols []market.Symbol, labels, returns []float64) sample {
	crosssection.Rank(labels)
	return sample{symbols, labels, returns}
}

func (s sample) among(places []int) sample {
	return newSample(features.Pick(s.symbols, places), features.Pick(s.labelRanks, places), features.Pick(s.returns, places))
}

// measure is how one column of scores did on one sample. Groups run from the highest scores down.
type measure struct {
	stocks         int
	ic             float64
	mean, top5     float64         // returns of all the stocks, and of the top 5%
	groups         []float64       // each group's mean return, or NaN if ties have left it empty
	symbols        []market.Symbol // the sample's, which its other measures share
	groupOf        []uint8         // for each of them
	sizes          []int           // of the groups
	top            int             // the first group that is not empty
	slope, slopesT float64         // of the regression test, or NaN
}

// measure returns the result of scores' ranks, or nil if they are too few or all equal.
func (s sample) measure(ranks []float64, groups int) *measure {
	if len(ranks) < (Options{Groups: groups}).fewest() || !varies(ranks) {
		return nil
	}
	m := &measure{stocks: len(ranks), ic: correlation(ranks, s.labelRanks), mean: crosssection.Mean(s.returns), slope: math.NaN(), slopesT: math.NaN()}
	m.symbols, m.groupOf, m.groups, m.sizes = s.symbols, make([]uint8, len(ranks)), make([]float64, groups), make([]int, groups)
	var sums, counts [twentieths]float64
	for i, lower := range countsBelow(ranks) {
		g, twentieth := groupOf(lower, len(ranks), groups), groupOf(lower, len(ranks), twentieths)
		m.groupOf[i], m.groups[g], m.sizes[g] = uint8(g), m.groups[g]+s.returns[i], m.sizes[g]+1
		sums[twentieth], counts[twentieth] = sums[twentieth]+s.returns[i], counts[twentieth]+1
	}
	for g, size := range m.sizes {
		m.groups[g] /= float64(size)
	}
	m.top = slices.IndexFunc(m.sizes, func(size int) bool { return size > 0 })
	best := slices.IndexFunc(counts[:], func(count float64) bool { return count > 0 })
	m.top5 = sums[best] / counts[best]
	return m
}

// turnover is the share of each group's stocks, and of the top group's, that were not in it one rebalance earlier.
type turnover struct {
	groups []float64
	top    float64
}

// turnoverSince is NaN throughout if there is no earlier measure.
func (m *measure) turnoverSince(earlier *measure) turnover {
	t := turnover{slices.Repeat([]float64{math.NaN()}, len(m.groups)), math.NaN()}
	if earlier == nil {
		return t
	}
	var stayed [maxGroups]int
	stayedOnTop, row := 0, 0
	for i, symbol := range m.symbols {
		if !panel.Seek(earlier.symbols, &row, symbol) {
			continue
		}
		now, before := int(m.groupOf[i]), int(earlier.groupOf[row])
		if now == before {
			stayed[now]++
		}
		if now == m.top && before == earlier.top {
			stayedOnTop++
		}
	}
	for g, size := range m.sizes {
		t.groups[g] = float64(size-stayed[g]) / float64(size)
	}
	t.top = float64(m.sizes[m.top]-stayedOnTop) / float64(m.sizes[m.top])
	return t
}

// countsBelow returns, from ranks with ties averaged, how many values are lower than each.
func countsBelow(ranks []float64) []int32 {
	tied, below := make([]int32, len(ranks)+1), make([]int32, len(ranks))
	for _, rank := range ranks {
		tied[int(rank)]++ // two runs of ties differ by at least 1
	}
	for i, rank := range ranks {
		below[i] = (int32(2*rank) - tied[int(rank)] - 1) / 2
	}
	return below
}

// groupOf cuts n values at their quantiles, interpolated linearly. One on a cut, with all its ties, goes to the lower side.
func groupOf(lower int32, n, groups int) int {
	return groups - max(1, (int(lower)*groups+n-2)/(n-1))
}

// regress adds the slope of the returns on the clipped, z-scored scores beside the controls, and its t-value.
func (m *measure) regress(scores, returns []float64, controls features.Neutraliser) {
	if m == nil {
		return
	}
	x, y := clipped(scores), slices.Clone(returns)
	crosssection.ZScore(x)
	controls.Apply(x) // the slope of residuals on residuals is that of the full fit
	controls.Apply(y)
	var xx, xy, yy float64
	for i := range x {
		xx, xy, yy = xx+x[i]*x[i], xy+x[i]*y[i], yy+y[i]*y[i]
	}
	if freedom := len(x) - controls.Regressors() - 1; freedom > 0 && xx > 0 {
		m.slope = xy / xx
		m.slopesT = m.slope / math.Sqrt((yy-m.slope*xy)/float64(freedom)/xx)
	}
}

func clipped(scores []float64) []float64 {
	x := slices.Clone(scores)
	crosssection.ClipMAD(x, scoreMADs)
	return x
}

func ranked(values []float64) []float64 {
	ranks := slices.Clone(values)
	crosssection.Rank(ranks)
	return ranks
}

// correlation is Pearson's for two columns of ranks, whose mean is known. It is NaN if either has no spread.
func correlation(a, b []float64) float64 {
	mean := float64(len(a)+1) / 2
	var aa, ab, bb float64
	for i := range a {
		x, y := a[i]-mean, b[i]-mean
		aa, ab, bb = aa+x*x, ab+x*y, bb+y*y
	}
	return ab / math.Sqrt(aa*bb)
}
