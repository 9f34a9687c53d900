package label

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

func TestOneWindowGivesTheLabelsAndErrorsOfMany(t *testing.T) {
	m := sim.New(sim.Options{Seed: 3, Stocks: 120, Days: 90})
	for _, lost := range []market.Date{0, m.Days[60]} {
		p := panel.New()
		for _, table := range m.Until(market.MaxDate) {
			p.Apply(table)
		}
		p.Forget(dataset.DailyBars, func(day market.Date) bool { return day == lost })
		var universes []features.Universe
		for _, day := range m.Days {
			if day != lost {
				universes = append(universes, must.Get(features.UniverseOn(p, day, config.Universe{})))
			}
		}
		ahead := NewAhead(p, universes, 21)
		if shared := ahead.prices != nil; shared != (lost == 0) {
			t.Fatalf("without %s the window is shared: %v", lost, shared)
		}
		for _, u := range universes {
			for _, l := range []Label{{Horizon: 1}, Return10, Return20, MonthReturn} {
				want, wantErr := l.Compute(p, u)
				got, err := ahead.Compute(l, u)
				if errors.Is(err, panel.ErrHistory) != (wantErr != nil) ||
					!slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 || math.IsNaN(a) && math.IsNaN(b) }) {
					t.Fatalf("%+v on %s: got %v, %v; want %v, %v", l, u.Date, got, err, want, wantErr)
				}
			}
		}
	}
}
