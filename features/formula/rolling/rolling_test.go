package rolling

import (
	"math"
	"testing"
)

func TestCorrJudgesFlatnessOnEachSeriesOwnDays(t *testing.T) {
	// Two days at the price limit after a suspension: the returns barely differ, but the window's do.
	returns, volumes := []float64{1, 1, 1.05, 1.05001, 1.05002}, []float64{math.NaN(), math.NaN(), math.Inf(1), 2, 3}
	got := make([]float64, len(returns))
	for length, want := range map[int]float64{5: 1, 3: math.NaN(), 2: math.NaN()} {
		new(Runner).Run(got, &Statistic{Of: Corr, Length: length}, [][]float64{returns, volumes}, 0, 4, 4)
		if math.IsNaN(got[4]) != math.IsNaN(want) || math.Abs(got[4]-want) > 1e-9 {
			t.Errorf("over %d days it is %v, want %v", length, got[4], want)
		}
	}
}
