package service

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/sets"
	"github.com/dailyalpha/dailyalpha/internal/memfeed"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

const ownSets = `
sets:
  mine:
    days: 3
    steps: [zscore]
    features:
      cheapness: IndRank($$book_value / $cap)
      reversal: Ref($close, 5) / $close
`

func TestEveryKindOfSetGivesLiveWhatItGivesInBatch(t *testing.T) {
	const first, step = 85, 30
	books := dataset.NewTable(dataset.Fundamentals)
	books.Extend("book_value")
	for i, symbol := range simulated.Table(dataset.Securities).Ints("symbol") {
		books.Append(days[i%2*(first+1)], symbol, nil, 1e9*float64(1+i%5)) // half are published on the second live day
	}
	books = dataset.Merge(dataset.Fundamentals, books)
	until := func(last int) []*dataset.Table {
		tables := append(simulated.Until(days[last]), books.Between(0, days[last]))
		for _, day := range days[first-25 : last+1] {
			tables = append(tables, simulated.Minutes(day, step))
		}
		return tables
	}
	setupWith := func(tables ...*dataset.Table) Setup {
		setup := newSetup(t, tables...)
		must.Do(os.WriteFile(filepath.Join(setup.Workspace.Dir(), sets.FileName), []byte(ownSets), 0o600))
		setup = setupIn(setup.Workspace.Dir(), setup.Settings)
		vote := setup.Settings.Signals[signal]
		vote.Neutralise = []string{config.Industry, config.Styles}
		setup.Settings.Signals[signal] = vote
		addModel(t, setup, "fast", longAgo, toy{"ago": 5}, "mine", "alpha158", "market_returns", "market_indicators")
		addModel(t, setup, "slow", longAgo, toy{"ago": 20}, "signature")
		return setup
	}
	want := must.Get(score(setupWith(until(first+2)...), days[first], 0))
	d := newDesk(t, setupWith(until(first-1)...), &memfeed.Log{})
	for i, day := range days[first : first+3] {
		for _, table := range append([]*dataset.Table{books.Between(day, day)}, simulated.On(day, step)...) {
			d.send(table)
		}
		got := d.expect(i+1, run.Final)
		if got.ID != want[day].ID || len(got.Models) != 2 || got.Models[1].ICs != 8 || !slices.Contains(reasons(got), run.AbsentInput) {
			t.Fatalf("live  %+v\nbatch %+v", got.Header, want[day].Header)
		}
		if preview := d.expect((i+1)*market.SessionMinutes/step, run.Preview); len(preview.Models) != 2 {
			t.Fatalf("got %+v", preview.Header)
		}
		if i == 1 {
			d.stop()
		}
	}

	late := edited(simulated.Minutes(days[first+1], step), 7)
	d.send(late)
	d.wait(time.Second)
	if d.expect(4, run.Final).ID != scoreDay(setupWith(append(until(first+2), late)...), days[first+2]).ID {
		t.Error("after a late minute bar of yesterday the final differs from batch")
	}
}
