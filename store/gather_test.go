package store

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

func TestGatheringStoresTheSameFilesHoweverLittleIsHeld(t *testing.T) {
	simulated := sim.New(sim.Options{Seed: 1, Stocks: 12, Days: 30})
	exposures := func(name string) *dataset.Table {
		table := dataset.NewTable(dataset.Exposures)
		table.Extend(name)
		table.Append(simulated.Days[len(name)], simulated.Table(dataset.Securities).Ints("symbol")[0], nil, 1.5)
		return table
	}
	cases := [][]*dataset.Table{{exposures("size"), exposures("momentum")}}
	for _, table := range []*dataset.Table{
		simulated.Table(dataset.DailyBars), simulated.Table(dataset.OptionQuotes), simulated.Table(dataset.Names), simulated.Minutes(simulated.Days[0], 60),
	} {
		var parts []*dataset.Table
		for _, row := range rand.New(rand.NewPCG(1, 1)).Perm(table.Len()) {
			parts = append(parts, table.Slice(row, min(row+3, table.Len())))
		}
		cases = append(cases, parts)
	}
	for _, parts := range cases {
		schema, workspace := parts[0].Schema, Open(t.TempDir())
		whole := workspace.Begin()
		must.Do(whole.Append(dataset.Concat(schema, parts...)))
		for _, limit := range []int{100, heldValues} {
			tx := workspace.Begin()
			gathered := tx.Gather(schema)
			gathered.limit = limit
			for _, part := range parts {
				must.Do(gathered.Add(part))
			}
			must.Do(gathered.Finish(func(int) error { return nil }))
			gathered.Close()
			if !reflect.DeepEqual(tx.appended, whole.appended) { // a file's name holds a hash of its bytes
				t.Errorf("%s, holding %d values: %v, want %v", schema.Name, limit, tx.appended, whole.appended)
			}
		}
	}
}
