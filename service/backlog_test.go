package service

import (
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store"
)

func TestABacklogThatWasWrittenAheadCommitsWholeAndInOrderEvenAfterAFailure(t *testing.T) {
	simulated := sim.New(sim.Options{Seed: 1, Stocks: 700, Days: 1})
	bars := simulated.Minutes(simulated.Days[0], 1)
	correction := bars.Take([]int32{5})
	correction.Numbers("volume")[0]++
	for _, failures := range []int{0, 1} {
		b := &backlog{workspace: store.Open(t.TempDir())}
		for _, table := range []*dataset.Table{bars, correction} {
			b.hold(table)
			b.writeAhead()
		}
		if b.writtenRows != bars.Len() {
			t.Fatalf("%d of %d records were written ahead", b.writtenRows, bars.Len())
		}
		for range failures {
			tx, complete := b.stage()
			must.Do(complete())
			tx.Discard()
		}
		tx, complete := b.stage()
		must.Do(complete())
		snapshot := must.Get(tx.Commit())
		got := must.Get(snapshot.Read(snapshot.Pieces(dataset.MinuteBars)[0]))
		if !slices.Equal(got.Numbers("volume"), dataset.Merge(dataset.MinuteBars, bars, correction).Numbers("volume")) {
			t.Errorf("after %d failures the %d stored records differ", failures, got.Len())
		}
	}
}
