package marketstate_test

import (
	"math"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/features/marketstate"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

func TestTheIndexsTrendAndVolatilityChooseTheRegime(t *testing.T) {
	regimes := marketstate.NewRegimes(settings)
	for want, index := range map[string]struct{ slope, zigzag float64 }{
		"rising_calm": {0.004, 0.002}, "flat_calm": {0.0003, 0.002}, "flat_wild": {0.0003, 0.015}, "falling_wild": {-0.004, 0.015},
	} {
		closes := dataset.NewTable(dataset.IndexStates)
		for d, day := range days {
			closes.Append(day, settings.Broad.Name, 4000*math.Exp(index.slope*float64(d)+index.zigzag*math.Pow(-1, float64(d))))
		}
		got, sum := compute(regimes, panelOf(closes)), 0.0
		for _, weight := range got.Data {
			sum += float64(weight)
		}
		if weight := got.Data[slices.Index(regimes.Describe().Columns, want)]; weight < 0.9 || math.Abs(sum-1) > 1e-6 || got.Degraded != nil {
			t.Errorf("for %s it gives %v", want, got)
		}
	}
	gap := compute(regimes, panelOf(statesOf(func(_ string, d int) bool { return d != at-3 })))
	checkNamed(t, gap, run.StaleSeries, "1 of 21 days")
	if slices.Min(gap.Data) != slices.Max(gap.Data) {
		t.Errorf("with a close missing it gives %v", gap.Data)
	}
}
