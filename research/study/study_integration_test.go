//go:build integration

package study_test

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/rig"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/research/study"
	"github.com/dailyalpha/dailyalpha/trainer"
)

// The market runs from January 2023 to August 2024.
var simulated = sim.New(sim.Options{Seed: 4, Stocks: 400, Days: 420, Start: market.MustDate("2023-01-03")})

func newDesk(t *testing.T) *rig.Desk {
	must.Get(trainer.Setup(t.Context(), io.Discard))
	desk := rig.NewDesk(t, simulated.Until(market.MaxDate)...)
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
	desk := newDesk(t)
	page := filepath.Join(t.TempDir(), "study.html")
	var result study.Result
	must.Do(json.Unmarshal([]byte(printed(desk.Run("study", "--model", "logistic,xgboost,forest,dense,forest18",
		"--seeds", "6", "--from", "2024-03-01", "--json", "--report", page))), &result))
	if len(result.Models) != 5 || !bytes.Contains(must.Get(os.ReadFile(page)), []byte("forest18: ensembles")) {
		t.Fatalf("got %d models, or a page without the last", len(result.Models))
	}
	for _, m := range result.Models {
		seeds := m.Sources[0].Metrics["rank_ic"]
		t.Logf("%s: RankIC %.3f, shuffled %.3f ± %.3f, by %s", m.Name, seeds.Mean, m.Control.RankIC, m.Control.StandardError, m.Importance[0].Feature)
		if slices.Min(seeds.Values) < 0.08 || m.Classes.AUC < 0.55 || m.Classes.Accuracy < 0.53 {
			t.Errorf("%s: the seeds have RankICs %v and the first %+v", m.Name, seeds.Values, m.Classes)
		}
		if m.Control.P < 0.01 || math.Abs(m.Control.RankIC) > seeds.Mean/2 {
			t.Errorf("%s: shuffled labels give %v", m.Name, m.Control.Metrics["rank_ic"].Values)
		}
		for _, source := range m.Sources {
			if spread := source.Metrics["rank_ic"]; !(spread.Deviation > 0) || math.Abs(spread.Mean-seeds.Mean) > 0.05 {
				t.Errorf("%s: %s give %+v", m.Name, source.Name, spread)
			}
		}
		if best := m.Importance[0].Feature; !slices.ContainsFunc([]string{"return", "bias", "macd", "dif", "rsi"}, func(part string) bool { return strings.Contains(best, part) }) {
			t.Errorf("%s: the effect is a reversal, and the most important feature is %s", m.Name, best)
		}
	}
	if left := must.Get(filepath.Glob(filepath.Join(desk.Dir, "models", "*"))); len(left) > 0 {
		t.Errorf("it added %v", left)
	}
}

// Each run starts its own Python, so this also shows that a fit does not depend on those before it in the process.
func TestAKilledStudyResumesAndGivesTheSameResult(t *testing.T) {
	desk := newDesk(t)
	desk.Settings.Train.Jobs = 1
	args := []string{"study", "--model", "forest18", "--seeds", "4", "--from", "2024-07-01", "--json"}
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
