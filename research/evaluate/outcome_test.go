package evaluate

import (
	"math"
	"testing"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/internal/must"
)

func TestKeptOutcomesGiveTheStatisticsOfARun(t *testing.T) {
	d := newDesk(t)
	set := d.noise()
	set.Days, set.Label = set.Days[:100], label.Return5.Name
	var outcomes []*Outcome
	var measured []Measured
	for _, day := range set.Days {
		u, own, _ := d.plain(day, label.Return5)
		o := must.Get(NewOutcome(d.panel, u, label.Return5, d.options.Groups))
		outcomes, measured = append(outcomes, o), append(measured, o.Measure(features.Pick(own, o.Rows)))
	}
	figures := func(s Stats) []float64 {
		return []float64{s.RankIC, s.T, s.Excess.Annual, s.LongShort.MaxDrawdown, s.Regression.FactorReturn, s.Regression.MeanAbsT}
	}
	want := figures(d.run(t, set).Stats)
	for i, got := range figures(Summarise(label.Return5, outcomes, measured)) {
		if !(math.Abs(got-want[i]) < 1e-9) {
			t.Errorf("figure %d is %v, want %v", i, got, want[i])
		}
	}
	if flat := Summarise(label.Return5, outcomes, make([]Measured, len(outcomes))); !math.IsNaN(flat.RankIC) {
		t.Errorf("equal scores give %+v", flat)
	}
}
