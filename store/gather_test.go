package store

import (
	"math/rand/v2"
	"reflect"
	"slices"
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
		var ordered []*dataset.Table
		for row := 0; row < table.Len(); row += 5 {
			ordered = append(ordered, table.Slice(row, min(row+7, table.Len())))
		}
		cases = append(cases, ordered)
	}
	for _, parts := range cases {
		schema := parts[0].Schema
		imported := func(tx *Tx) []Piece {
			_, _, err := tx.Compact(must.Get(tx.workspace.Snapshot()), schema, tx.Appends)
			must.Do(err)
			return must.Get(tx.Commit()).Pieces(schema)
		}
		whole := Open(t.TempDir()).Begin()
		must.Do(whole.Append(dataset.Concat(schema, parts...)))
		want := imported(whole)
		for _, limit := range []int{100, heldValues} {
			tx := Open(t.TempDir()).Begin()
			gathered := tx.Gather(schema)
			gathered.limit = limit
			for _, part := range parts {
				must.Do(gathered.Add(part))
			}
			must.Do(gathered.Finish(func(int) error { return nil }))
			gathered.Close()
			if got := imported(tx); !reflect.DeepEqual(got, want) { // a file's name holds a hash of its bytes
				t.Errorf("%s, holding %d values: %v, want %v", schema.Name, limit, got, want)
			}
		}
	}
}

func TestARecordOfAPieceThatWasStoredEarlyStillWins(t *testing.T) {
	bars := sim.New(sim.Options{Seed: 1, Stocks: 5, Days: 70}).Table(dataset.DailyBars)
	correction := bars.Take([]int32{3})
	correction.Numbers("volume")[0]++
	tx := Open(t.TempDir()).Begin()
	gathered := tx.Gather(dataset.DailyBars)
	defer gathered.Close()
	gathered.limit = 100
	for _, day := range bars.Slices() {
		must.Do(gathered.Add(day))
	}
	must.Do(gathered.Add(correction))
	must.Do(gathered.Finish(func(int) error { return nil }))
	snapshot := must.Get(tx.Commit())
	var months []*dataset.Table
	for _, piece := range snapshot.Pieces(dataset.DailyBars) {
		months = append(months, must.Get(snapshot.Read(piece)))
	}
	got, want := dataset.Concat(bars.Schema, months...), dataset.Merge(bars.Schema, bars, correction)
	if !slices.Equal(got.Numbers("volume"), want.Numbers("volume")) || len(snapshot.Pieces(dataset.DailyBars)[0].Files) != 2 {
		t.Errorf("got %v in %v", got.Numbers("volume"), snapshot.Datasets)
	}
}
