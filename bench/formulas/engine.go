package main

import (
	"github.com/dailyalpha/dailyalpha/bench/internal/harness"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/sets"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
)

var alpha158 = must.Get(new(sets.Catalog).Named("alpha158"))

// compute returns Alpha158 for every stock that traded on the days.
func compute(p *panel.Panel, days market.Calendar) ([]features.Universe, []features.Values, error) {
	universes, err := everyStock(p, days)
	if err != nil {
		return nil, nil, err
	}
	values, err := alpha158.Compute(p, universes)
	return universes, values, err
}

// timeBatch computes all scored days a month at a time, as training and export do.
func (h *history) timeBatch(p *panel.Panel) (harness.Cost, error) {
	return harness.Measure(func() error {
		for month := scoredFrom; month <= scoredTo; month = month.MonthEnd() + 1 {
			if _, _, err := compute(p, h.days.Between(month, month.MonthEnd())); err != nil {
				return err
			}
		}
		return nil
	})
}

// timeBar computes each day alone, as the service does at a close, and returns the mean cost.
// Nothing of Alpha158 is kept from one day to the next.
func timeBar(p *panel.Panel, days market.Calendar) (harness.Cost, error) {
	total, err := harness.Measure(func() error {
		for d := range days {
			if _, _, err := compute(p, days[d:d+1]); err != nil {
				return err
			}
		}
		return nil
	})
	return harness.Cost{Wall: total.Wall / float64(len(days)), CPU: total.CPU / float64(len(days))}, err
}
