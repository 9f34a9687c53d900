package styles_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/styles"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

var (
	simulated = sim.New(sim.Options{Seed: 8, Stocks: 60, Days: 560})
	today     = simulated.Days[len(simulated.Days)-1]
)

func marketOn(day market.Date) (*panel.Panel, features.Universe) {
	p := panel.New()
	for _, t := range simulated.Until(day) {
		p.Apply(t)
	}
	return p, must.Get(features.UniverseOn(p, day, config.Default().Universe))
}

// exposures returns the styles by name, and any degradations as an error.
func exposures(p *panel.Panel, u features.Universe) (map[string][]float64, error) {
	names, columns, degraded, err := styles.Exposures(p, u)
	must.Do(err)
	byName := map[string][]float64{}
	for i, name := range names {
		byName[name] = columns[i]
	}
	return byName, fmt.Errorf("%v", degraded)
}

func marketReturn(bars *panel.Bars) float64 {
	return floats.Dot(bars.Close, bars.TotalShares)/floats.Dot(bars.PreClose, bars.TotalShares) - 1
}

func TestStylesAgreeWithTheirDefinitions(t *testing.T) {
	p, u := marketOn(today)
	want := map[string][]float64{}
	w := must.Get(p.Window(today, 263, u.Symbols))
	adjusted := w.All()
	for s, row := range u.Rows {
		var own, common, logs, betaWeights, momentumWeights []float64
		for d, day := range w.Days {
			age := float64(len(w.Days) - 1 - d)
			gain := adjusted[d].Close[s] / adjusted[d].PreClose[s]
			if age < 252 {
				own, common, betaWeights = append(own, gain-1), append(common, marketReturn(p.Bars(day))), append(betaWeights, math.Exp2(-age/63))
			}
			if age >= 11 {
				logs, momentumWeights = append(logs, math.Log(gain)), append(momentumWeights, math.Exp2(-age/126))
			}
		}
		_, beta := stat.LinearRegression(common, own, betaWeights, false)
		want["beta"], want["momentum"] = append(want["beta"], beta), append(want["momentum"], stat.Mean(logs, momentumWeights))
		want["size"] = append(want["size"], math.Log(p.MarketCap(today, row)))
	}
	got, remarks := exposures(p, u)
	for name, column := range want {
		if name != "size" {
			crosssection.ClipMAD(column, 5)
		}
		if crosssection.ZScore(column); !floats.EqualApprox(got[name], column, 1e-9) {
			t.Errorf("%s is %v, want %v", name, got[name], column)
		}
	}
	if product := floats.Dot(got["size"], got["mid_cap"]); math.Abs(product) > 1e-9 || math.Abs(stat.StdDev(got["mid_cap"], nil)-1) > 1e-9 {
		t.Errorf("mid_cap is %v, and its product with size %v", got["mid_cap"], product)
	}
	must.Fail(t, remarks, "fundamentals.book_value",
		"styles left out: leverage, earnings_variability, earnings_quality, profitability, book_to_price, earnings_yield, growth, dividend_yield}")
}

func TestAStyleWithTooLittleHistoryIsLeftOut(t *testing.T) {
	got, remarks := exposures(marketOn(simulated.Days[30]))
	must.Fail(t, remarks, "short_history", "styles left out: beta, residual_volatility, momentum, long_term_reversal,")
	if len(got) != 3 {
		t.Errorf("got %v, want size, mid_cap and liquidity", got)
	}
}

// vendorTable gives each stock its place in the list as its exposure.
func vendorTable(day market.Date, symbols []market.Symbol, names ...string) *dataset.Table {
	t := dataset.NewTable(dataset.Exposures)
	for _, name := range names {
		t.Extend(name)
	}
	for s, symbol := range symbols {
		t.Append(append([]any{day, symbol, nil}, slices.Repeat([]any{float64(s)}, len(names))...)...)
	}
	return t
}

func TestADesksExposuresWin(t *testing.T) {
	p, u := marketOn(today)
	computed, _ := exposures(p, u)
	sunday := today - 14 - market.Date(today.UTC().Weekday())
	p.Apply(vendorTable(sunday, u.Symbols, "beta"))
	p.Apply(vendorTable(today, u.Symbols[1:], "growth"))
	p.Apply(vendorTable(today+1, u.Symbols, "size"))
	got, remarks := exposures(p, u)
	must.Fail(t, remarks, "days old: beta}", "take the mean of: growth}")
	if !slices.IsSorted(got["beta"]) || got["growth"][0] != 0 || got["growth"][1] >= 0 || !slices.Equal(got["size"], computed["size"]) {
		t.Errorf("got %v", got)
	}
	p.Apply(vendorTable(today, u.Symbols, styles.Names...))
	if got, remarks = exposures(p, u); len(got) != 16 || remarks.Error() != "[]" {
		t.Errorf("with all styles supplied there are %d, and it says %v", len(got), remarks)
	}
}

func TestExposuresUnderOtherNamesAreNotIgnoredQuietly(t *testing.T) {
	p, u := marketOn(today)
	p.Apply(vendorTable(today, u.Symbols, "resvol"))
	_, remarks := exposures(p, u)
	must.Fail(t, remarks, "a column named for a style")
}
