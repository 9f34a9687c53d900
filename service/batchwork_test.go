package service

import (
	"testing"

	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

func TestANewDayScoresNoEarlierDayAgain(t *testing.T) {
	setup := newSetup(t, simulated.Until(days[80])...)
	want := scoreDay(copyOf(t, setup), days[80])
	must.Get(score(setup, days[65], days[79]))
	restarted := copyOf(t, setup)
	got := scoreDay(restarted, days[80])
	if made := restarted.Runtime.(*toyRuntime).predictions.Load(); made != 2 || got.ID != want.ID {
		t.Errorf("two models made %d predictions, for the run %s; want %s", made, got.ID, want.ID)
	}
}

func TestScoresThatWaitForALabelAreDroppedByACorrection(t *testing.T) {
	setup := newSetup(t, simulated.Until(days[80])...)
	must.Get(score(setup, days[65], days[79]))
	// The day whose IC is next to be measured reads these bars, and no label does.
	old := simulated.Table(dataset.DailyBars).Between(days[49], days[49])
	for row := range old.Len() / 12 {
		must.Do(Store(setup.Workspace, edited(old, row)))
	}
	fresh := copyOf(t, setup)
	must.Do(fresh.Workspace.WriteCache(icCacheName, nil))
	if got, want := scoreDay(setup, days[80]), scoreDay(fresh, days[80]); got.ID != want.ID {
		t.Errorf("got %+v\nwant %+v", got.Models, want.Models)
	}
}
