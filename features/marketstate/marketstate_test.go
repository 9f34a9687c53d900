package marketstate_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/marketstate"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/vix"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

const window, history, at = 10, 25, 50

var (
	simulated = sim.New(sim.Options{Seed: 4, Stocks: 8, Days: 60})
	days      = simulated.Days
	today     = days[at]
	quotes    = simulated.Table(dataset.OptionQuotes)
	settings  = func() config.MarketState {
		s := config.DefaultFeatures().MarketState
		s.Days, s.StaleAfter, s.Options.History, s.Margin.Name = window, 2, history, "margin_buy_ratio"
		return s
	}()
	returns, indicators = marketstate.NewReturns(settings), marketstate.NewIndicators(settings)

	// levels has every series on every day, a vendor's VIX and SKEW among them.
	levels = func() map[string][]float64 {
		random, all := rand.New(rand.NewPCG(1, 2)), map[string][]float64{}
		for _, role := range append(settings.Indices(), settings.Indicators()...) {
			for range days {
				all[role.Name] = append(all[role.Name], 100+random.NormFloat64())
			}
		}
		all["shibor_1m"], all["000016.SH"] = slices.Repeat([]float64{0.01}, len(days)), all["000906.SH"]
		return all
	}()
)

type filter = func(series string, d int) bool

func everything(string, int) bool        { return true }
func noVendor(series string, _ int) bool { return series != "vix" && series != "skew" }

func statesOf(keep filter) *dataset.Table {
	t := dataset.NewTable(dataset.IndexStates)
	for series, values := range levels {
		for d, value := range values {
			if keep(series, d) {
				t.Append(days[d], series, value)
			}
		}
	}
	return dataset.Merge(dataset.IndexStates, t)
}

func panelOf(tables ...*dataset.Table) *panel.Panel {
	p := panel.New()
	for _, t := range append(tables, simulated.Table(dataset.DailyBars)) {
		p.Apply(t)
	}
	return p
}

func compute(set features.Set, p *panel.Panel) features.Values {
	return must.Get(features.ComputeOne(set, p, features.Universe{Date: today}))
}

// checkColumn compares one series' window with z-scores within a sample.
func checkColumn(t *testing.T, got features.Values, column int, values, sample []float64) {
	t.Helper()
	mean, deviation := stat.MeanStdDev(sample, nil)
	for d, value := range values {
		score := float64(got.Data[d*len(got.Data)/window+column])
		if want := (value - mean) / deviation; !(math.Abs(score-want) < 1e-5) {
			t.Errorf("column %d is %v on day %d, want %v", column, score, d, want)
		}
	}
}

func checkNamed(t *testing.T, got features.Values, reason run.Reason, detail string) {
	t.Helper()
	if len(got.Degraded) != 1 || got.Degraded[0].Reason != reason || !strings.Contains(got.Degraded[0].Detail, detail) {
		t.Errorf("degraded by %v, want %s: %s", got.Degraded, reason, detail)
	}
}

func TestReturnsAreZScoredTogetherWithinTheWindow(t *testing.T) {
	var all []float64
	for _, role := range settings.Indices() {
		for d := at - window + 1; d <= at; d++ {
			all = append(all, levels[role.Name][d]/levels[role.Name][d-1]-1)
		}
	}
	got := compute(returns, panelOf(statesOf(everything)))
	for i := range settings.Indices() {
		checkColumn(t, got, i, all[i*window:][:window], all)
	}
}

func TestIndicatorsAreZScoredOverWhatHasBeenPublished(t *testing.T) {
	got := compute(indicators, panelOf(statesOf(everything), quotes))
	for i, role := range settings.Indicators() {
		known := levels[role.Name][:at+1-role.Lag]
		if role.Key == "vix" || role.Key == "skew" {
			known = known[len(known)-history:]
		}
		checkColumn(t, got, i, known[len(known)-window:], known)
	}
	if got.Degraded != nil {
		t.Errorf("whole input is degraded: %v", got.Degraded)
	}
}

func TestAValueIsCarriedUntilItIsStaleAndThenNamed(t *testing.T) {
	got := compute(indicators, panelOf(statesOf(func(series string, d int) bool { return series != "csi800_pe_ttm" || d <= at-4 })))
	known := levels["csi800_pe_ttm"][:at-3]
	last, mean := known[at-4], stat.Mean(known, nil)
	checkColumn(t, got, 0, slices.Concat(known[at+1-window:], []float64{last, last, mean, mean}), known)
	checkNamed(t, got, run.StaleSeries, "csi800_pe_ttm has no usable value on 2 of 10 days, last on "+today.String())
}

func TestAMissingCloseMakesUpNoReturn(t *testing.T) {
	got := compute(returns, panelOf(statesOf(func(series string, d int) bool { return series != "000906.SH" || d != at-1 })))
	if got.Data[(window-1)*5] != 0 || got.Data[(window-2)*5] != 0 || got.Data[(window-3)*5] == 0 {
		t.Errorf("just the two returns around the gap must be the mean: %v", got.Data)
	}
	checkNamed(t, got, run.StaleSeries, "000906.SH has no usable value on 2 of 10 days")
}

func TestAbsentSeriesAreNamedUnlessLeftOut(t *testing.T) {
	for _, set := range []features.Set{returns, indicators} {
		got, d := compute(set, panelOf()), set.Describe()
		if len(got.Degraded) != d.Shape[1] || !slices.Equal(got.Data, make([]float32, len(d.Columns))) {
			t.Errorf("without any series %s gives %v", d.Name, got)
		}
	}
	without := settings
	without.Margin.Name = ""
	set := marketstate.NewIndicators(without)
	got := compute(set, panelOf(statesOf(everything)))
	if got.Degraded != nil || got.Data[2] != 0 || set.Describe().Fingerprint == indicators.Describe().Fingerprint {
		t.Errorf("a series that is left out must be zeros under another fingerprint: %v", got)
	}
}

func TestAPreviewEndsTheDayBefore(t *testing.T) {
	states := statesOf(noVendor)
	early, late := panelOf(states.Between(0, today-1), quotes.Between(0, today-1)), panelOf(states, quotes)
	for _, set := range []features.Set{returns, indicators} {
		got := compute(set, late.Until(today.Close()))
		if !reflect.DeepEqual(got, compute(set, early.Until(today.At(10, 0)))) || got.Degraded != nil || reflect.DeepEqual(got, compute(set, late)) {
			t.Errorf("a preview's %s has seen the close, or is degraded: %v", set.Describe().Name, got.Degraded)
		}
	}
}

func TestComputedIndicesAreThoseOfTheExport(t *testing.T) {
	states := statesOf(func(series string, d int) bool { return noVendor(series, d) || d%7 == 0 })
	exported, _ := vix.Complete(states, quotes, settings)
	got := compute(indicators, panelOf(states, quotes))
	if !reflect.DeepEqual(got, compute(indicators, panelOf(exported))) || got.Degraded != nil {
		t.Errorf("computed and exported indices differ, or are degraded: %v", got.Degraded)
	}
	noRate := statesOf(func(series string, d int) bool { return noVendor(series, d) && series != "shibor_1m" })
	checkNamed(t, compute(indicators, panelOf(noRate, quotes)), run.AbsentInput, "shibor_1m")
}

func TestRealisedMomentsStandInOnlyBeforeThereWereOptions(t *testing.T) {
	p, later := panelOf(statesOf(noVendor)), settings
	later.Options.Since = today + 1
	if got := compute(marketstate.NewIndicators(later), p); got.Degraded != nil || got.Data[3] == 0 {
		t.Errorf("nothing stood in: %v", got)
	}
	if got := compute(indicators, p); len(got.Degraded) != 2 {
		t.Errorf("absent quotes are degraded by %v", got.Degraded)
	}
}

func TestOnlyTheLookbackAndEarlierStatesMatter(t *testing.T) {
	states := statesOf(noVendor)
	all := panelOf(states, quotes)
	for _, set := range []features.Set{returns, indicators} {
		want := must.Get(set.Compute(all, []features.Universe{{Date: days[55]}, {Date: today}, {Date: days[30]}}))[1]
		first := days.UpTo(today, set.Describe().Lookback)[0]
		least := panelOf(states.Between(0, today), quotes.Between(first, today))
		least.Forget(dataset.DailyBars, func(day market.Date) bool { return day < first || day > today })
		var running sync.WaitGroup
		for _, p := range []*panel.Panel{all, all, least} {
			running.Go(func() {
				if !reflect.DeepEqual(compute(set, p), want) {
					t.Errorf("%s depends on what else is loaded or asked for", set.Describe().Name)
				}
			})
		}
		running.Wait()
		compute(set, least.Until(today.Open()))
		_, err := features.ComputeOne(set, all, features.Universe{Date: days[set.Describe().Required-2]})
		must.Fail(t, err, "too little history")
	}
}
