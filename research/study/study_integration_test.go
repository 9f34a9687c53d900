//go:build integration

package study_test

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/rig"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/research/study"
)

// The market runs from January 2023 to February 2024.
var simulated = sim.New(sim.Options{Seed: 4, Stocks: 200, Days: 290, Start: market.MustDate("2023-01-03")})

// plantedEarnings makes the earnings yield the return of the next 20 bars, plus noise.
// The market's own reversal is too weak to be found in a few month ends.
func plantedEarnings() *dataset.Table {
	bars, random := simulated.Table(dataset.DailyBars), rand.New(rand.NewPCG(1, 2))
	closes, preCloses, shares := bars.Numbers("close"), bars.Numbers("pre_close"), bars.Numbers("total_shares")
	earnings, ahead := dataset.NewTable(dataset.Fundamentals), map[int64][]float64{}
	earnings.Extend("earnings_ttm")
	for row, symbol := range slices.Backward(bars.Ints("symbol")) {
		yield := 0.05 * random.NormFloat64()
		for _, gain := range ahead[symbol][max(0, len(ahead[symbol])-20):] {
			yield += gain
		}
		earnings.Append(bars.Date(row), market.Symbol(symbol), nil, yield*closes[row]*shares[row])
		ahead[symbol] = append(ahead[symbol], closes[row]/preCloses[row]-1)
	}
	return dataset.Merge(dataset.Fundamentals, earnings)
}

func newDesk(t *testing.T) *rig.Desk {
	desk := rig.NewDesk(t, append(simulated.Until(market.MaxDate), plantedEarnings())...)
	for name, params := range map[string]map[string]float64{
		"logistic": {},
		"xgboost":  {"trees": 20},
		"forest":   {"trees": 20, "min_leaf": 20},
		"dense":    {"epochs": 6, "hidden": 16, "layers": 1, "rate": 0.01},
		"forest18": {"trees": 10, "tree_rows": 3000},
	} {
		model := desk.Settings.Train.Models[name]
		model.Params, model.TuneFolds = params, 2
		for param, values := range model.Tune {
			if name != "logistic" {
				model.Tune[param] = values[:1]
			}
		}
		desk.Settings.Train.Models[name] = model
	}
	return desk
}

// printed returns the JSON that ends a command's output.
func printed(p *rig.Process) string { return p.Output()[strings.Index(p.Output(), "{\n"):] }

// The engine loads every fit, so each also matches its trainer's probes within 1e-4.
func TestEachClassifierFindsThePlantedEffectAndNoneInShuffledLabels(t *testing.T) {
	for _, name := range []string{"dense", "logistic", "xgboost", "forest", "forest18"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			desk, page := newDesk(t), filepath.Join(t.TempDir(), "study.html")
			out := desk.Run("study", "--model", name, "--seeds", "5", "--from", "2023-11-01", "--refit-years", "2", "--json", "--report", page)
			var result study.Result
			must.Do(json.Unmarshal([]byte(printed(out)), &result))
			m := result.Models[0]
			seeds := m.Sources[0].Metrics["rank_ic"]
			t.Logf("RankIC %.3f, AUC %.3f, shuffled %.3f ± %.3f", seeds.Mean, m.Classes.AUC, m.Control.RankIC, m.Control.StandardError)
			if slices.Min(seeds.Values) < 0.2 || m.Classes.AUC < 0.6 || m.Classes.Accuracy < 0.57 {
				t.Errorf("the seeds have RankICs %v and the first %+v", seeds.Values, m.Classes)
			}
			if m.Control.P < 0.01 || math.Abs(m.Control.RankIC) > seeds.Mean/3 {
				t.Errorf("shuffled labels give %v", m.Control.Metrics["rank_ic"].Values)
			}
			for _, source := range m.Sources {
				if spread := source.Metrics["rank_ic"]; spread.Deviation <= 0 || math.Abs(spread.Mean-seeds.Mean) > 0.1 {
					t.Errorf("%s give %+v", source.Name, spread)
				}
			}
			if best := m.Importance[0].Feature; best != "ep" && best != "earnings_yield" {
				t.Errorf("the most important feature is %s", best)
			}
			if !bytes.Contains(must.Get(os.ReadFile(page)), []byte(name+": ensembles")) {
				t.Error("the page has no ensembles")
			}
			if added := must.Get(filepath.Glob(filepath.Join(desk.Dir, "models", "*"))); len(added) > 0 {
				t.Errorf("it added %v", added)
			}
		})
	}
}

// Each run starts its own Python, so this also shows that a fit does not depend on those before it in the process.
func TestAKilledStudyResumesAndGivesTheSameResult(t *testing.T) {
	desk := newDesk(t)
	desk.Settings.Train.Jobs = 1
	args := []string{"study", "--model", "forest18", "--seeds", "4", "--from", "2024-01-01", "--json"}
	want := printed(desk.Run(args...))

	killed := desk.Start(args...)
	must.Eventually(t, "a fit", func() bool {
		return len(must.Get(filepath.Glob(filepath.Join(desk.Dir, "*", "training", "fits", "*", "fitted.json")))) > 0
	})
	killed.Kill()
	if resumed := desk.Run(args...); printed(resumed) != want || strings.Contains(resumed.Output(), " 0 of them by an earlier run") {
		t.Errorf("got %s\nwant %s", resumed.Output(), want)
	}
}
