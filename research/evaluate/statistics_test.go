package evaluate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/market"
)

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

// holdings start every so many days, and last the horizon.
const horizon = 10

func holdings(n, every int) (held []holding) {
	for i := range n {
		held = append(held, holding{market.Date(i * every), market.Date(i*every + horizon)})
	}
	return held
}

func TestOverlappingNoiseIsSignificantAboutOneTimeInTwenty(t *testing.T) {
	const trials, days = 2000, 240
	random, corrected, plain := rand.New(rand.NewPCG(1, 2)), 0, 0
	for range trials {
		walk, sums := make([]float64, days+horizon), make([]float64, days)
		for i := 1; i < len(walk); i++ {
			walk[i] = walk[i-1] + random.NormFloat64()
		}
		for i := range sums {
			sums[i] = walk[i+horizon] - walk[i]
		}
		if math.Abs(tValue(sums, holdings(days, 1))) > 2 {
			corrected++
		}
		if math.Abs(tValue(sums, holdings(days, horizon))) > 2 {
			plain++
		}
	}
	if corrected < trials*3/100 || corrected > trials*9/100 || plain < trials*40/100 {
		t.Errorf("of %d trials %d are significant, and %d without the correction", trials, corrected, plain)
	}
}

func TestWithoutOverlapTheTValueIsStudentsAndWithTooMuchThereIsNone(t *testing.T) {
	x := []float64{1, 2, math.NaN(), 6}
	if got := tValue(x, holdings(4, 10)); !near(got, 3/math.Sqrt(7.0/3)) {
		t.Errorf("got %v", got)
	}
	if got := tValue(x, holdings(4, 1)); !math.IsNaN(got) {
		t.Errorf("got %v", got)
	}
}

func TestOnlyReturnsThatDoNotOverlapAreCompounded(t *testing.T) {
	for every, want := range map[int]int{1: 10, 3: 4, 5: 2, 10: 1, 20: 1} {
		if got := sleevesOf(holdings(50, every)); got != want {
			t.Errorf("every %d days needs %d sleeves, not %d", every, want, got)
		}
	}
	x := []float64{0.1, -0.5, 0.1, 0.2}
	if got := curve(x, 2); !slices.EqualFunc(got, []float64{0.05, -0.2, -0.145, -0.095}, near) || !near(meanDrawdown(x, 2), 0.25) {
		t.Errorf("got %v, and the drawdown %v", got, meanDrawdown(x, 2))
	}
}

func TestEqualScoresShareAGroupWhateverTheirSymbols(t *testing.T) {
	s := newSample(make([]market.Symbol, 6), []float64{1, 2, 3, 4, 5, 6}, []float64{1, 2, 3, 4, 5, 6})
	if m := s.measure(ranked([]float64{1, 2, 3, 4, 5, 6}), 3); !slices.Equal(m.groups, []float64{5.5, 3.5, 1.5}) || m.top5 != 6 || m.ic != 1 {
		t.Errorf("without ties: %+v", m)
	}
	m := s.measure(ranked([]float64{1, 0, 1, 0, 1, 1}), 3)
	if crosssection.HasValue(m.groups[:1]) || m.top != 1 || m.groups[1] != 3.75 || m.groups[2] != 3 || m.top5 != 3.75 {
		t.Errorf("with ties: %+v", m)
	}
}

func TestTurnoverFollowsTheTopGroupWhereverTiesPutIt(t *testing.T) {
	earlier := &measure{symbols: []market.Symbol{1, 2, 3, 4, 5}, groupOf: []uint8{1, 1, 2, 2, 2}, top: 1}
	now := &measure{symbols: []market.Symbol{1, 2, 4, 5, 6, 7}, groupOf: []uint8{0, 1, 2, 1, 0, 2}, sizes: []int{2, 2, 2}, groups: make([]float64, 3)}
	if got := now.turnoverSince(earlier); !slices.Equal(got.groups, []float64{1, 0.5, 0.5}) || got.top != 0.5 {
		t.Errorf("got %+v", got)
	}
}
