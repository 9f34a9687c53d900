package label_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
)

var simulated = sim.New(sim.Options{Seed: 2, Stocks: 200, Days: 70})

func on(day, until string) (*panel.Panel, features.Universe) {
	p := panel.New()
	for _, table := range simulated.Until(market.MustDate(until)) {
		p.Apply(table)
	}
	return p, must.Get(features.UniverseOn(p, market.MustDate(day), config.Default().Universe))
}

func TestNeutralLabelsOweNothingToIndustryOrSize(t *testing.T) {
	p, u := on("2024-02-01", "2024-04-01")
	labels, raw := must.Get(label.Return20.Compute(p, u)), must.Get(label.Return20.Raw().Compute(p, u))
	byIndustry, withSize := map[string]float64{}, 0.0
	for s, value := range labels {
		if math.IsNaN(value) != math.IsNaN(raw[s]) {
			t.Fatalf("%s has %v from the return %v", u.Symbols[s], value, raw[s])
		}
		if !math.IsNaN(value) {
			byIndustry[p.Industry(u.Symbols[s], u.Date)] += value
			withSize += value * math.Log(p.MarketCap(u.Date, u.Rows[s]))
		}
	}
	for industry, sum := range byIndustry {
		if math.Abs(sum) > 1e-9 {
			t.Errorf("%s adds up to %v", industry, sum)
		}
	}
	if _, deviation := crosssection.MeanDeviation(labels); math.Abs(withSize) > 1e-8 || math.Abs(deviation-1) > 1e-12 || crosssection.Spearman(labels, raw) < 0.8 {
		t.Errorf("with size %v, deviation %v", withSize, deviation)
	}
}

func TestTheMonthlyLabelRunsFromCloseToCloseAndIsKnownAtTheNextMonthsEnd(t *testing.T) {
	p, u := on("2024-02-29", "2024-03-29")
	returns, classes := must.Get(label.MonthReturn.Compute(p, u)), must.Get(label.MonthClass.Compute(p, u))
	growth := map[market.Symbol]float64{}
	for _, day := range simulated.Days.Between(u.Date+1, market.MustDate("2024-03-31")) {
		for row, symbol := range p.Bars(day).Symbols {
			growth[symbol] += math.Log(p.Bars(day).Close[row] / p.Bars(day).PreClose[row])
		}
	}
	known := slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(returns), math.IsNaN)))
	if len(known) < 150 {
		t.Fatalf("%d returns", len(known))
	}
	tail := int(math.Round(0.3 * float64(len(known))))
	for s, value := range returns {
		if math.Abs(math.Log1p(value)-growth[u.Symbols[s]]) > 1e-9 {
			t.Errorf("%s returned %v", u.Symbols[s], value)
		}
		if (classes[s] == 0) != (value < known[tail]) || (classes[s] == 1) != (value >= known[len(known)-tail]) {
			t.Errorf("%v is of class %v", value, classes[s])
		}
	}

	if _, err := label.MonthClass.Compute(on("2024-02-29", "2024-03-28")); !errors.Is(err, panel.ErrHistory) {
		t.Errorf("a day before the month ends it gives %v", err)
	}
	if within := must.Get(label.MonthClass.Compute(on("2024-02-28", "2024-03-29"))); len(slices.DeleteFunc(within, math.IsNaN)) > 0 {
		t.Error("a day within a month has a label")
	}
}
