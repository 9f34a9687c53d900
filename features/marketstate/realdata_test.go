//go:build realdata

package marketstate_test

import (
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/marketstate"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/realdata"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

func TestOnlyTheRealMarginSeriesGoesStale(t *testing.T) {
	p, bars := panel.New(), dataset.NewTable(dataset.DailyBars)
	p.Apply(realdata.Table(t, dataset.IndexStates, "index_states.csv"))
	p.Apply(realdata.Table(t, dataset.OptionQuotes, "option_quotes.parquet"))
	p.Apply(realdata.Table(t, dataset.Calendar, "calendar.csv"))
	var universes []features.Universe
	for _, day := range p.Series("000906.SH").Dates {
		bars.Append(day, market.NewSymbol(600_000, market.SH), 1.0, 1.0, 1.0, 1.0, 1.0, 1.0) // the sets read no stock
		if day >= market.MustDate("2012-01-01") {
			universes = append(universes, features.Universe{Date: day})
		}
	}
	p.Apply(bars)
	defaults := config.DefaultFeatures().MarketState
	for _, set := range []features.Set{marketstate.NewReturns(defaults), marketstate.NewIndicators(defaults)} {
		var lowest, highest float32
		for i, values := range must.Get(set.Compute(p, universes)) {
			lowest, highest = min(lowest, slices.Min(values.Data)), max(highest, slices.Max(values.Data))
			// Its last value, of 2018-12-21, is published a day later and holds for five more.
			if day := universes[i].Date; len(values.Data) == 60*6 && day >= market.MustDate("2019-01-03") {
				checkNamed(t, values, run.StaleSeries, "margin_buy_ratio")
			} else if values.Degraded != nil {
				t.Fatalf("%s is degraded by %v", day, values.Degraded)
			}
		}
		t.Logf("%s: %d days, values from %.1f to %.1f", set.Describe().Name, len(universes), lowest, highest)
	}
}
