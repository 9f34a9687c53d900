package evaluate

import (
	"math/rand/v2"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/benchmark"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/research/scores"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

// desk is a simulated market that spans a new year and two stretches.
type desk struct {
	days      market.Calendar
	panel     *panel.Panel
	workspace *store.Workspace
	options   Options
}

func newDesk(t *testing.T) desk {
	m := sim.New(sim.Options{Seed: 2, Stocks: 150, Days: 150, Start: market.MustDate("2023-09-01")})
	d := desk{m.Days, panel.New(), store.Open(t.TempDir()), Options{Universe: config.Default().Universe, Groups: 5}}
	weights, bars := dataset.NewTable(dataset.IndexWeights), m.Table(dataset.DailyBars)
	for i, day := range []market.Date{m.Days[10], m.Days[80]} {
		for _, symbol := range bars.Between(day, day).Ints("symbol")[40*i:][:50] {
			weights.Append(day, benchmark.CSI300.Code, market.Symbol(symbol), 0.02)
		}
	}
	tables := []*dataset.Table{m.Table(dataset.Calendar), m.Table(dataset.Securities), m.Table(dataset.Industries), weights, bars}
	must.Do(service.Store(d.workspace, tables...))
	for _, table := range tables {
		d.panel.Apply(table)
	}
	return d
}

func (d desk) run(t *testing.T, set *scores.Set) *Result {
	return must.Get(Run(t.Context(), must.Get(service.LoadHistory(d.workspace)), set, d.options))
}

// scored gives every stock with a bar a score, and two models that are the score and its opposite.
func (d desk) scored(score func(day market.Date, row int) float64) *scores.Set {
	set := &scores.Set{Name: "test", Label: label.Return10.Name}
	for _, date := range d.days {
		day := scores.Day{Date: date, Symbols: d.panel.Bars(date).Symbols}
		for row := range day.Symbols {
			day.Scores = append(day.Scores, score(date, row))
		}
		day.Models = []scores.Model{{Name: "a", Weight: 0.75, Scores: day.Scores},
			{Name: "b", Weight: 0.25, Scores: mapped(day.Scores, func(value float64) float64 { return -value })}}
		set.Days = append(set.Days, day)
	}
	return set
}

func (d desk) noise() *scores.Set {
	random := rand.New(rand.NewPCG(3, 4))
	return d.scored(func(market.Date, int) float64 { return random.Float64() })
}

// plain returns a day's universe, and its scores, with NaN where there is no label.
func (d desk) plain(day scores.Day, l label.Label) (u features.Universe, own, labels []float64) {
	u = must.Get(features.UniverseOn(d.panel, day.Date, d.options.Universe))
	own, labels = features.Pick(day.Scores, u.Rows), must.Get(l.Compute(d.panel, u))
	for s := range own {
		own[s] += 0 * labels[s]
	}
	return u, own, labels
}
