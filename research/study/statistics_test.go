package study

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/sets"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/research/evaluate"
	"github.com/dailyalpha/dailyalpha/research/train"
	"github.com/dailyalpha/dailyalpha/trainer"
)

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestClassesAreCountedAsByHand(t *testing.T) {
	scores, classes := []float64{0.9, 0.6, 0.4, 0.3, 0.6, 0.2, 0.1, 0.99}, []float64{1, 1, 1, 1, 0, 0, 0, math.NaN()}
	c := classesOf([]measured{{classified: classify(scores, classes, true)}})
	near(t, "accuracy", c.Accuracy, 4.0/7, 1e-12)
	near(t, "precision", c.Precision, 2.0/3, 1e-12)
	near(t, "recall", c.Recall, 2.0/4, 1e-12)
	near(t, "F1", c.F1, 4.0/7, 1e-12)
	near(t, "AUC", c.AUC, (3+2.5+2+2)/12, 1e-12)
	if c := classify([]float64{13, 12, 11, 10}, []float64{1, 1, 0, 0}, false); c.counts != [2][2]float64{{2, 0}, {0, 2}} {
		t.Errorf("scores that are no chances are not cut at their median: %v", c.counts)
	}
}

func TestErrorsAreAsByHand(t *testing.T) {
	e := errorsBetween([]float64{1, 1, 1, 7}, []float64{0, 1, 3, 4}, math.Log1p)
	near(t, "MAE", e.MAE, 1.5, 1e-12)
	near(t, "MSE", e.MSE, 3.5, 1e-12)
	near(t, "the median error", e.MedianError, 1.5, 1e-12)
	near(t, "R²", e.R2, 1-3.5/2.5, 1e-12)
	near(t, "explained variance", e.ExplainedVariance, 1-3.25/2.5, 1e-12)
	near(t, "log MSE", e.LogMSE, (2*math.Ln2*math.Ln2+math.Pow(math.Log(1.6), 2))/4, 1e-12)
}

func TestDrawsKeepToTheStocksWithATargetAndRepeat(t *testing.T) {
	targets, path := make([]float32, 1000), filepath.Join(t.TempDir(), "targets.arrow")
	for row := 1; row < len(targets); row += 2 {
		targets[row] = float32(math.NaN())
	}
	must.Do(trainer.WriteRows(path, targets, 1))
	draw := func(tr trial) trainer.Day {
		days := []trainer.Day{{Date: 1, Target: path}}
		must.Do(tr.draw(days))
		if len(days[0].Rows) != 500 || slices.ContainsFunc(days[0].Rows, func(row int) bool { return row%2 == 1 }) {
			t.Fatalf("%v takes %v", tr, days[0].Rows)
		}
		return days[0]
	}
	if day := draw(trial{Shuffled, 0}); slices.IsSorted(day.TargetRows) || !slices.Equal(slices.Sorted(slices.Values(day.TargetRows)), day.Rows) {
		t.Errorf("%v is no shuffle", day.TargetRows)
	}
	day := draw(trial{TrainingSet, 0})
	if day.TargetRows != nil || !slices.Equal(day.Rows, draw(trial{TrainingSet, 0}).Rows) || slices.Equal(day.Rows, draw(trial{TrainingSet, 1}).Rows) {
		t.Error("a sample must keep its targets, and depend on its number alone")
	}
	near(t, "the share of stocks drawn", float64(len(slices.Compact(day.Rows)))/500, 1-1/math.E, 0.05)
}

// newTest has 24 days of about 200 stocks.
func newTest() *test {
	m, p := sim.New(sim.Options{Seed: 3, Stocks: 220, Days: 130}), panel.New()
	for _, table := range m.Until(market.MaxDate) {
		p.Apply(table)
	}
	t := &test{label: label.Return5}
	for i := range 24 {
		t.add(must.Get(evaluate.NewOutcome(p, must.Get(features.UniverseOn(p, m.Days[5*i], config.Default().Universe)), t.label, groups)))
	}
	return t
}

// guess returns scores that are a tenth of the label, noise that all seeds share, and so much of their own.
func (t *test) guess(seed int, own float64) scores {
	all, shared, random := make(scores, len(t.outcomes)), randomFor("shared"), randomFor(seed)
	for i, outcome := range t.outcomes {
		for _, value := range outcome.Labels {
			all[i] = append(all[i], value/10+shared.NormFloat64()+own*random.NormFloat64())
		}
	}
	return all
}

func TestBothTestBootstrapsGiveTheStandardErrorOfIndependentDays(t *testing.T) {
	test := newTest()
	all := test.guess(0, 0)
	days := test.measure(all)
	whole := test.figures(days)
	var stocks, dates []float64
	for i := range 200 {
		stocks, dates = append(stocks, test.resampleStocks(all, randomFor(i)).RankIC), append(dates, test.resampleDates(days, randomFor(i)).RankIC)
	}
	near(t, "the mean over stocks", newSpread(stocks).Mean, whole.RankIC, 0.004)
	near(t, "the mean over dates", newSpread(dates).Mean, whole.RankIC, 0.004)
	near(t, "the deviation over stocks", newSpread(stocks).Deviation, 1/math.Sqrt(24*200), 0.002)
	near(t, "the deviation over dates", newSpread(dates).Deviation, whole.RankIC/whole.ICIR/math.Sqrt(24), 0.002)
}

func TestNoisierSeedsNeedALargerEnsemble(t *testing.T) {
	test := newTest()
	needed := func(count int, noise float64) int {
		seeds := make([]scores, count)
		for seed := range seeds {
			seeds[seed] = test.guess(seed, noise)
		}
		return must.Get(test.ensemble(t.Context(), seeds)).Needed
	}
	if calm, middling, wild, few := needed(20, 0.01), needed(20, 0.15), needed(20, 3), needed(2, 0); calm != 1 || middling < 3 || wild != 0 || few != 0 {
		t.Errorf("got %d, %d, %d and %d", calm, middling, wild, few)
	}
}

func TestTheControlTellsALeakFromChance(t *testing.T) {
	for want, ics := range map[string][]float64{
		"no different from zero": {0.03, -0.02, 0.01}, "NOT zero: look for a leak": {0.05, 0.06, 0.05, 0.04}, "too few fits to tell": {0.05},
	} {
		var draws []Figures
		for _, ic := range ics {
			draws = append(draws, Figures{RankIC: ic})
		}
		if got := newControl(draws).verdict(); got != want {
			t.Errorf("%v: got %q", ics, got)
		}
	}
}

func TestAWindowsChannelIsShuffledAsOneFeature(t *testing.T) {
	settings := config.Default()
	w := &walk{Recipe: must.Get(train.NewRecipe(settings.Train, "gru", must.Get(sets.Load(t.TempDir(), settings.Features)).Named))}
	all := w.features()
	if len(all) != 6 || all[3].Feature != "close" {
		t.Fatalf("got %d features, the fourth %+v", len(all), all[3])
	}
	inputs := map[string][]float32{"window30": slices.Concat(make([]float32, 180), slices.Repeat([]float32{1}, 180))}
	if got := all[3].shuffled(inputs, []int{1, 0})["window30"][:180]; !slices.Equal(got, slices.Repeat([]float32{0, 0, 0, 1, 0, 0}, 30)) || inputs["window30"][3] != 0 {
		t.Errorf("got %v", got)
	}
}
