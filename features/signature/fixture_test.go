package signature_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/signature"
	"github.com/dailyalpha/dailyalpha/features/signature/algebra"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

const feedStep = 5

var (
	settings  = config.Signature{DailyDays: 8, MinuteDays: 4, MinuteStep: 15}
	simulated = sim.New(sim.Options{Seed: 3, Stocks: 75, Days: 16})
	days      = simulated.Days
	today     = days[12]

	// Stocks with planted events.
	stocks                                  = simulated.Table(dataset.DailyBars).Between(today, today).Ints("symbol")
	splitsToday, splitBefore, paused, woken = stocks[0], stocks[1], stocks[2], stocks[3]

	dailyBars = plant(simulated.Table(dataset.DailyBars))
)

// plant adds two splits, a suspension inside the windows, and one as long as they are.
func plant(t *dataset.Table) *dataset.Table {
	symbols := t.Ints("symbol")
	t = dataset.Concat(t.Schema, t.Filter(func(row int) bool {
		day := t.Date(row)
		return (symbols[row] != paused || day != days[10]) && (symbols[row] != woken || day >= today)
	}))
	for row, symbol := range t.Ints("symbol") {
		if symbol == splitsToday && t.Date(row) >= today || symbol == splitBefore && t.Date(row) >= days[10] {
			for _, price := range []string{"open", "high", "low", "close", "pre_close"} {
				t.Numbers(price)[row] /= 2
			}
			t.Numbers("volume")[row] *= 2
		}
	}
	return t
}

// minutesOf also leaves some steps without a trade, the first of the day among them.
func minutesOf(day market.Date) *dataset.Table {
	t := plant(simulated.Minutes(day, feedStep))
	for row, symbol := range t.Ints("symbol") {
		if minutes, _ := market.MinutesTraded(t.Ints("time")[row]); symbol == paused && minutes%120 <= 30 {
			t.Numbers("volume")[row], t.Numbers("close")[row] = 0, 0
		}
	}
	return t
}

// loaded has daily bars from one day to another, and those of their minute bars that are wanted.
func loaded(from, to market.Date, wanted func(market.Date) bool) *panel.Panel {
	p := panel.New()
	p.Apply(dailyBars.Between(from, to))
	for _, day := range days.Between(from, to) {
		if wanted(day) {
			p.Apply(minutesOf(day))
		}
	}
	return p
}

func always(market.Date) bool          { return true }
func beforeToday(day market.Date) bool { return day < today }
func whole() *panel.Panel              { return loaded(0, market.MaxDate, always) }

func universeOn(p *panel.Panel, day market.Date) features.Universe {
	return features.Universe{Date: day, Symbols: p.Bars(day).Symbols}
}

func endAfter(day market.Date, minutes int) time.Time {
	return time.Unix(market.BarEnd(day, minutes), 0)
}

func after(p *panel.Panel, minutes int) *panel.Panel { return p.Until(endAfter(today, minutes)) }

func fresh() *signature.Set {
	_, _, both := signature.New(settings)
	return both
}

func unranked(set *signature.Set, p *panel.Panel, day market.Date) []float32 {
	return must.Get(set.LogSignatures(p, []features.Universe{universeOn(p, day)}))[0].Data
}

// inBatch keeps nothing, because the call has two dates.
func inBatch(p *panel.Panel, day market.Date) []float32 {
	u := universeOn(p, day)
	return must.Get(fresh().LogSignatures(p, []features.Universe{u, u}))[0].Data
}

func rowOf(data []float32, row int) []float32 { return data[row*algebra.Size:][:algebra.Size] }

func sameBits(t *testing.T, what string, got, want []float32) {
	t.Helper()
	if len(want) == 0 || !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }) {
		t.Errorf("%s changed the values", what)
	}
}
