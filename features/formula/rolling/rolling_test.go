package rolling

import (
	"math"
	"testing"
)

func inFirstLane(values ...float64) []float64 {
	series := make([]float64, len(values)*lanes)
	for d, value := range values {
		series[d*lanes] = value
	}
	return series
}

func TestCorrJudgesFlatnessOnEachSeriesOwnDays(t *testing.T) {
	// Two days at the price limit after a suspension: the returns barely differ, but the window's do.
	returns, volumes := inFirstLane(1, 1, 1.05, 1.05001, 1.05002), inFirstLane(math.NaN(), math.NaN(), math.Inf(1), 2, 3)
	results := make([]float64, len(returns))
	for length, want := range map[int]float64{5: 1, 3: math.NaN(), 2: math.NaN()} {
		new(Runner).Run(results, &Statistic{Of: Corr, Length: length}, [][]float64{returns, volumes}, []Life{{0, 4}}, []Stretch{{4, 5}})
		if got := results[4*lanes]; math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-9 {
			t.Errorf("over %d days it is %v, want %v", length, got, want)
		}
	}
}
