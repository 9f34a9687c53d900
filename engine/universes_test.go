package engine

import (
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

func TestAKeptUniverseFollowsEveryCorrection(t *testing.T) {
	simulated := sim.New(sim.Options{Seed: 3, Stocks: 30, Days: 3})
	day, p, rules := simulated.Days[1], panel.New(), config.Default().Universe
	bars := simulated.Table(dataset.DailyBars)
	bars.Column("st").Ints = slices.Repeat([]int64{dataset.Null}, bars.Len())
	p.Apply(bars)
	p.Apply(simulated.Table(dataset.Securities))
	s := &Scorer{Universe: rules}
	stocks := s.universesOn(p, market.Calendar{day})[0].Symbols
	record := func(schema *dataset.Schema, values ...any) *dataset.Table {
		t := dataset.NewTable(schema)
		t.Append(values...)
		return t
	}
	for i, correction := range []*dataset.Table{
		record(dataset.Names, day-100, stocks[0], "*ST"),
		record(dataset.DailyStatus, day, stocks[1], 10.0, true),
		record(dataset.Securities, stocks[2], day),
		record(dataset.DailyBars, day, stocks[3], 10.0, 10.0, 10.0, 10.0, 10.0, 0.0),
	} {
		p.Apply(correction)
		got, want := s.universesOn(p, market.Calendar{day})[0], must.Get(features.UniverseOn(p, day, rules))
		if !slices.Equal(got.Symbols, stocks[i+1:]) || got.Digest != want.Digest {
			t.Errorf("after %s it has %v, want %v", correction.Schema.Name, got.Symbols, want.Symbols)
		}
	}
}
