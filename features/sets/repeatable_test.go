package sets_test

import (
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// formulaSets has each shipped set, and a user's that are not free of the price's scale and that nest cross-sections.
func formulaSets(t *testing.T) []features.Set {
	return []features.Set{
		builtIn("alpha158"), builtIn("factors70"), builtIn("forest18"), builtIn("pricevolume"), builtIn("styles"),
		setOf(t, `days: 12, features: {a: $close, b: "Mean(IndRank(Delta(CSZScore($vwap), 2)), 5)", c: "Log($volume + 1)"}`),
		setOf(t, `features: {a: "EMA($close, 4)"}, steps: [clip, fill, neutralise: [industry, beta], gaussian_rank]`),
	}
}

func same(a, b features.Values) bool {
	return slices.Equal(a.Degraded, b.Degraded) &&
		slices.EqualFunc(a.Data, b.Data, func(x, y float32) bool { return math.Float32bits(x) == math.Float32bits(y) })
}

func TestADaysBitsDoNotDependOnTheOtherDaysOrTheThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	universes := []features.Universe{universeOn(today + 19), universeOn(400), universeOn(today), universeOn(70)}
	for day := today - 30; day < today+10; day++ {
		universes = append(universes, universeOn(day))
	}
	for _, set := range formulaSets(t) {
		runtime.GOMAXPROCS(1)
		together := must.Get(set.Compute(whole, universes))
		runtime.GOMAXPROCS(3)
		var running sync.WaitGroup
		for _, i := range []int{0, 1, 2, 3, 4, 20, 34} {
			running.Go(func() {
				if !same(together[i], must.Get(features.ComputeOne(set, whole, universes[i]))) {
					t.Errorf("%s differs on %s", set.Describe().Name, universes[i].Date)
				}
			})
		}
		running.Wait()
	}
}

func TestASetReadsOnlyWhatItDeclaresAndAPreviewEqualsTheFinal(t *testing.T) {
	u := universeOn(today)
	for _, set := range formulaSets(t) {
		d := set.Describe()
		var declared, untilYesterday []*dataset.Table
		for _, table := range tables {
			if !slices.Contains(d.Inputs, table.Schema) {
				continue
			}
			if table = table.Between(0, u.Date); table.Schema.IsFlow() {
				table = table.Between(simulated.Days[today+1-d.Lookback], u.Date)
			}
			if declared = append(declared, table); table.Schema == dataset.DailyBars {
				table = table.Between(0, u.Date-1)
			}
			untilYesterday = append(untilYesterday, table)
		}
		want := must.Get(features.ComputeOne(set, whole, u))
		if !same(want, must.Get(features.ComputeOne(set, panelOf(declared), u))) {
			t.Errorf("%s differs when the panel holds only its inputs and its look-back", d.Name)
		}
		preview := panelOf(untilYesterday).WithBars(u.Date, whole.Day(dataset.DailyBars, u.Date))
		if !same(want, must.Get(features.ComputeOne(set, preview, u))) {
			t.Errorf("%s differs in a preview of the same bars", d.Name)
		}
	}
}
