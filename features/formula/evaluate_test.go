package formula_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/features/formula"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

var (
	lastDay    = simulated.Days[len(simulated.Days)-1]
	securities = simulated.Table(dataset.Securities)
)

func TestFieldsAreAdjustedAsInAWindow(t *testing.T) {
	const days = 40
	names := []string{"open", "high", "low", "close", "pre_close", "vwap", "volume"}
	var compiler formula.Compiler
	var outputs []formula.Output
	for _, name := range names {
		for ago := range days {
			outputs = append(outputs, formula.Output{Formula: must.Get(compiler.Compile("$"+name, nil)), Ago: ago})
		}
	}
	for i, day := range must.Get(evaluate(compiler.Program(outputs), whole, checked)) {
		u := checked[i]
		w := must.Get(whole.Window(u.Date, days, u.Symbols))
		for d, a := range w.All() {
			for f, values := range [][]float64{a.Open, a.High, a.Low, a.Close, a.PreClose, a.VWAP, a.Volume} {
				for s, want := range values {
					listed, _ := whole.Listing(u.Symbols[s], u.Date)
					if got := day.Columns[f*days+days-1-d][s]; !agree(got, when(w.Days[d] < listed, nan, want), 1e-13) {
						t.Fatalf("$%s of %s on %s, seen from %s, is %v, want %v", names[f], u.Symbols[s], w.Days[d], u.Date, got, want)
					}
				}
			}
		}
	}
}

func TestAdjustmentKeepsTiesExactAndLeavesValuesInYuanAlone(t *testing.T) {
	g := programOf("Max(Abs($pre_close - Ref($close, 1)), 60)", "Ref($cap, 30)", "Ref($turnover, 30)", "Ref($amount, 30)", "Ref($close, 30)")
	u, then := checked[len(checked)-1], simulated.Days.UpTo(lastDay, 31)[0]
	day, adjusted := must.Get(evaluate(g, whole, checked[len(checked)-1:]))[0], 0
	bars, floats := whole.Bars(then), allBars.Between(then, then).Numbers("float_shares")
	for s, symbol := range u.Symbols {
		if day.Columns[0][s] > 0 {
			t.Errorf("%s's pre_close is %v off its adjusted last close", symbol, day.Columns[0][s])
		}
		if row, traded := slices.BinarySearch(bars.Symbols, symbol); traded {
			adjusted += int(when(day.Columns[4][s] != bars.Close[row], 1, 0))
			for c, want := range []float64{whole.MarketCap(then, row), bars.Volume[row] / floats[row], bars.Amount[row]} {
				if got := day.Columns[c+1][s]; !agree(got, want, 1e-14) {
					t.Errorf("column %d of %s is %v, want %v", c+1, symbol, got, want)
				}
			}
		}
	}
	if adjusted == 0 {
		t.Fatal("the market has no dividend to test with")
	}
}

func TestAMissingDayIsAnErrorJustForTheWindowsThatCrossIt(t *testing.T) {
	gap, g := simulated.Days[60], programOf("Mean($close, 10)")
	bars := allBars.Filter(func(row int) bool { return allBars.Date(row) != gap })
	for _, p := range []*panel.Panel{panelOf(securities, bars), panelOf(securities, bars, simulated.Table(dataset.Calendar))} {
		for _, day := range simulated.Days[61:70] {
			if _, err := evaluate(g, p, universesOn(p, simulated.Days[59], day)); !errors.Is(err, panel.ErrHistory) {
				t.Errorf("%s, whose window lacks %s, gave %v", day, gap, err)
			}
		}
		must.Get(evaluate(g, p, universesOn(p, simulated.Days[59], simulated.Days[70])))
	}
}

func remarks(g *formula.Program, p *panel.Panel, day market.Date) error {
	result := must.Get(evaluate(g, p, universesOn(p, day)))[0]
	if all := append(result.Degraded, g.Absences(result)...); len(all) > 0 {
		return fmt.Errorf("%v", all)
	}
	return nil
}

func TestShortHistoryIsDegradedAndTooShortIsAnError(t *testing.T) {
	g := programOf("Mean($close, 30)")
	must.Do(remarks(g, whole, simulated.Days[29]))
	must.Fail(t, remarks(g, whole, simulated.Days[28]), "short_history", "30 trading days", "29 days back")
	must.Fail(t, g.Evaluate(whole, universesOn(whole, simulated.Days[18]), 20, nil), "too little history", "has 19")
}

// blank returns the bars without some columns before a day.
func blank(before market.Date, names ...string) *dataset.Table {
	rows := make([]int32, allBars.Len())
	for i := range rows {
		rows[i] = int32(i)
	}
	bars := allBars.Take(rows)
	for _, name := range names {
		for row := range bars.Between(0, before-1).Len() {
			bars.Numbers(name)[row] = math.NaN()
		}
	}
	return bars
}

func TestAFeatureWhoseInputIsAbsentIsNamed(t *testing.T) {
	g := programOf("$close", "$$a > 0", "Mean($turnover, 5)", "IndRank($cap)", "$amount", "Log(-$close)", "$days_listed")
	err := remarks(g, panelOf(blank(market.MaxDate, "amount", "float_shares", "total_shares")), lastDay)
	must.Fail(t, err, "no_amount", "no_listing_date", "lack fundamentals.a: $$a > 0}", "lack float_shares: Mean($turnover, 5)}",
		"lack total_shares, industries: IndRank($cap)}", "no value for any stock: Log(-$close)}")
	if err := remarks(g, whole, lastDay); strings.Count(err.Error(), "{") != 1 {
		t.Errorf("with every input there, it says %v", err)
	}
}

func TestSharesThatAreAbsentEarlierInTheWindowAreNamedUnlessShareCountsHasThem(t *testing.T) {
	p, g := panelOf(securities, blank(simulated.Days[100], "float_shares")), programOf("Mean($turnover, 11)")
	must.Do(remarks(programOf("Mean($turnover, 10)"), p, lastDay))
	must.Fail(t, remarks(g, p, lastDay), "lack float_shares")
	counts := dataset.NewTable(dataset.ShareCounts)
	for _, symbol := range securities.Ints("symbol") {
		counts.Append(simulated.Days[0], symbol, 1e8, 2e8)
	}
	p.Apply(counts)
	must.Do(remarks(g, p, lastDay))
}

func TestAPreviewCarriesTheFloatForward(t *testing.T) {
	g, before := programOf("$float_shares * $pre_close / Ref($float_shares * $close, 1)"), panelOf(simulated.Until(lastDay-1)...)
	p := before.WithBars(lastDay, blank(market.MaxDate, "float_shares").Between(lastDay, lastDay))
	must.Do(remarks(g, p, lastDay))
	u := universesOn(p, lastDay)
	for s, ratio := range must.Get(evaluate(g, p, u))[0].Columns[0] {
		if listed, _ := p.Listing(u[0].Symbols[s], lastDay); listed < lastDay && !agree(ratio, 1, 1e-14) {
			t.Errorf("the value of %s's float changed by a factor of %v overnight", u[0].Symbols[s], ratio)
		}
	}
}
