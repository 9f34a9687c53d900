package doctor_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// choice picks bars by the number of their day and their stock's code.
type choice func(day, code int) bool

func (c choice) picks(bars *dataset.Table, row int) bool {
	return c(slices.Index(simulated.Days, bars.Date(row)), market.Symbol(bars.Ints("symbol")[row]).Code())
}

func without(lost choice) *dataset.Table {
	bars := simulated.Table(dataset.DailyBars)
	return bars.Filter(func(row int) bool { return !lost.picks(bars, row) })
}

// rechained sets each pre_close to the stock's last close, as after a real suspension.
func rechained(bars *dataset.Table) *dataset.Table {
	bars = dataset.Concat(dataset.DailyBars, dataset.NewTable(dataset.DailyBars), bars)
	closes, preCloses := map[int64]float64{}, slices.Clone(bars.Numbers("pre_close"))
	for row, symbol := range bars.Ints("symbol") {
		if last, seen := closes[symbol]; seen {
			preCloses[row] = last
		}
		closes[symbol] = bars.Numbers("close")[row]
	}
	bars.Column("pre_close").Numbers = preCloses
	return bars
}

func TestGapsAreFoundAndSuspensionsAreNot(t *testing.T) {
	on := func(day int) string { return simulated.Days[day].String() }
	halfOut := func(day, code int) bool { return day >= 30 && day < 36 && code%2 == 0 }
	rescaled := without(func(int, int) bool { return false })
	rescaled = dataset.Concat(dataset.DailyBars, dataset.NewTable(dataset.DailyBars), rescaled)
	rescaled.Column("pre_close").Numbers = slices.Clone(rescaled.Numbers("pre_close"))
	for row := range rescaled.Len() {
		if choice(func(day, code int) bool { return day == 30 && code%4 == 0 }).picks(rescaled, row) {
			rescaled.Numbers("pre_close")[row] *= 0.98
		}
	}
	for name, c := range map[string]struct {
		bars       *dataset.Table
		noCalendar bool
		want       []string
	}{
		"a whole history":    {bars: simulated.Table(dataset.DailyBars), want: []string{"ok: no day is missing"}},
		"a mass suspension":  {bars: rechained(without(halfOut)), want: []string{"ok: no day is missing"}},
		"as many lost bars":  {bars: without(halfOut), want: []string{"failure: " + on(30) + " has"}},
		"a day":              {bars: without(func(day, _ int) bool { return day == 30 }), want: []string{"failure: the trading day " + on(30)}},
		"more than a month":  {bars: without(func(day, _ int) bool { return day > 10 && day < 50 }), want: []string{"failure: 39 trading days from " + on(11)}},
		"an unlisted day":    {without(func(day, _ int) bool { return day == 30 }), true, []string{"failure: between " + on(29) + " and " + on(31)}},
		"most of a day":      {without(func(day, code int) bool { return day == 30 && code%10 != 0 }), true, []string{"warning: too few", "failure: between " + on(29)}},
		"most of the last":   {bars: without(func(day, code int) bool { return day == 69 && code%3 != 0 }), want: []string{"failure: " + on(69) + " has"}},
		"stocks that end":    {bars: without(func(day, code int) bool { return day >= 30 && code%4 == 0 }), want: []string{"warning: " + on(30) + " has"}},
		"stocks that start":  {bars: without(func(day, code int) bool { return day < 30 && code >= 600_000 }), want: []string{"warning: no earlier bar"}},
		"scattered bars":     {bars: without(func(day, code int) bool { return day > 0 && day == code%100 }), want: []string{"warning: above the last close"}},
		"another adjustment": {bars: rescaled, want: []string{"failure: too many for dividends"}},
	} {
		t.Run(name, func(t *testing.T) {
			tables := append(only(dataset.Securities), c.bars)
			if !c.noCalendar {
				tables = append(tables, simulated.Table(dataset.Calendar))
			}
			d := newDoctor(t, tables...)
			d.Settings.Signals = nil
			expect(t, d.Run(t.Context()), "history", c.want...)
		})
	}
}

func TestAYearWithoutADividendIsSuspect(t *testing.T) {
	year := sim.New(sim.Options{Seed: 1, Stocks: 120, Days: 220})
	d := newDoctor(t, year.Table(dataset.Securities), rechained(year.Table(dataset.DailyBars)))
	expect(t, d.Run(t.Context()), "history", "warning: ever paid a dividend")
}

func TestADayPastTheLimitOfStocksIsAFailure(t *testing.T) {
	bars := dataset.NewTable(dataset.DailyBars)
	for code := range features.MaxUniverse + 1 {
		bars.Append(simulated.Days[0], market.NewSymbol(600_000+code, market.SH), 1.0, 1.0, 1.0, 1.0, 1.0, 100.0)
	}
	expect(t, newDoctor(t, bars).Run(t.Context()), "history", fmt.Sprint("failure: over the limit of ", features.MaxUniverse))
}
