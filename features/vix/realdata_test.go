//go:build realdata

package vix_test

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/vix"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/realdata"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

func number(text string) float64 { return must.Get(strconv.ParseFloat(text, 64)) }

func TestRealQuotesOfCboesExample(t *testing.T) {
	const minutesAYear = 365 * 24 * 60
	terms := map[string]*vix.Expiry{
		"near": {Years: 35924.0 / minutesAYear, Rate: 0.000305},
		"next": {Years: 46394.0 / minutesAYear, Rate: 0.000286},
	}
	for _, row := range realdata.Rows(t, "reference/cboe_example.csv") {
		quote := func(bid int) vix.Quote { return vix.QuoteOf(math.NaN(), number(row[bid]), number(row[bid+1])) }
		terms[row[5]].Strikes = append(terms[row[5]].Strikes, vix.Strike{Strike: number(row[0]), Call: quote(1), Put: quote(3)})
	}
	first, _ := terms["near"].Moments()
	second, _ := terms["next"].Moments()
	near(t, "VIX", vix.Blend(first, second).VIX, 13.6858, 0.00005)
}

func TestRealChainsTrackTheOfficialIndex(t *testing.T) {
	states, skipped := vix.Complete(realdata.Table(t, dataset.IndexStates, "index_states.csv"),
		realdata.Table(t, dataset.OptionQuotes, "option_quotes.parquet"), settings)
	p := panel.New()
	p.Apply(states)
	computed, skews := p.Series("vix"), p.Series("skew").Values
	t.Logf("%d days with indices, SKEW from %.1f to %.1f; %d days without", len(computed.Dates), slices.Min(skews), slices.Max(skews), len(skipped))
	var gaps []float64
	for _, row := range realdata.Rows(t, "reference/official_ivix.csv") {
		if day := market.MustDate(row[0]); day >= market.MustDate("2017-01-01") && day <= market.MustDate("2018-02-14") {
			value, _ := computed.Latest(day, day) // a day without one counts as a wide gap
			gaps = append(gaps, math.Abs(value-number(row[1])))
		}
	}
	slices.Sort(gaps)
	median := gaps[len(gaps)/2]
	t.Logf("gap to iVIX over %d days: median %.3f, 95%% under %.3f, largest %.3f", len(gaps), median, gaps[len(gaps)*95/100], gaps[len(gaps)-1])
	if median >= 0.5 {
		t.Errorf("the median gap is %.3f, and must be under 0.5", median)
	}
}
