//go:build integration

package train_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/sets"
	"github.com/dailyalpha/dailyalpha/inference/catalog"
	"github.com/dailyalpha/dailyalpha/inference/inferencetest"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/research/train"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

// The market runs from April 2024 to March 2025.
var simulated = sim.New(sim.Options{Seed: 4, Stocks: 300, Days: 250, Effect: 10, Start: market.MustDate("2024-04-01")})

func newSetup(t *testing.T) service.Setup {
	t.Helper()
	s := service.Setup{Workspace: store.Open(t.TempDir()), Settings: config.Default()}
	s.Settings.Inference.Library = inferencetest.Library(t)
	s.SetNamed, s.Runtime = must.Get(sets.Load(s.Workspace.Dir(), s.Settings.Features)).Named, must.Get(service.NewRuntime(s.Settings.Inference))
	must.Do(service.Store(s.Workspace, simulated.Until(market.MaxDate)...))
	return s
}

// transcript trains, and returns what was said.
func transcript(ctx context.Context, s service.Setup, request train.Request, heard func(string)) (string, error) {
	var said strings.Builder
	err := train.Run(ctx, s, request, train.Watcher{Say: func(line string) {
		if said.WriteString(line + "\n"); heard != nil {
			heard(line)
		}
	}})
	return said.String(), err
}

func ownBundles(s service.Setup) (hashes []string) {
	for _, v := range must.Get(catalog.Read(s.Workspace.ModelsDir())).Versions() {
		if !v.Starter {
			hashes = append(hashes, v.FirstDate.String()+" "+must.Get(v.Open()).Hash)
		}
	}
	return hashes
}

// Adding a version runs its probes, so each of these also matches its trainer within 1e-4 in the engine.
func TestEveryModelOfASignalFindsThePlantedEffectOutOfSample(t *testing.T) {
	s := newSetup(t)
	s.Settings.Train.Seeds, s.Settings.Train.Every = 1, 3
	all := config.NewSignal()
	for _, signal := range s.Settings.Signals {
		all.Models = append(all.Models, signal.Models...)
	}
	all.Models, all.ICWindow = slices.Compact(slices.Sorted(slices.Values(all.Models))), 40
	for _, name := range all.Models {
		model := s.Settings.Train.Models[name]
		if model.ValidationDays = 0; model.Kind == "gbdt" {
			model.Params = map[string]float64{"trees": 40, "leaves": 7, "min_leaf": 200}
		} else {
			model.Params = map[string]float64{"epochs": 2, "hidden": 16, "rate": 0.005, "anneal": 1}
		}
		if model.Kind == "vae_regimes" {
			model.Params["regime_steps"] = 5
		}
		s.Settings.Train.Models[name] = model
	}
	s.Settings.Signals = map[string]config.Signal{"all": all}
	must.Get(transcript(t.Context(), s, train.Request{FirstDate: simulated.Days[198]}, nil))

	var final *run.Run
	must.Do(service.Batch{Setup: s, Committed: func(runs []*run.Run) { final = runs[0] }}.Run(t.Context()))
	if len(final.Models) != len(all.Models) {
		t.Errorf("only %v voted: %v", final.Models, final.Degraded)
	}
	for _, m := range final.Models {
		if t.Logf("%s: ICIR %.2f", m.Name, m.ICIR); m.Starter || m.ICs != all.ICWindow || m.ICIR < 1 {
			t.Errorf("got %+v", m)
		}
	}
}

func TestAWalkGivesTheSameBundlesWholeStoppedOrInParts(t *testing.T) {
	trees := func() service.Setup {
		s := newSetup(t)
		model := config.NewModel("gbdt", "forest18")
		model.Seeds, model.ValidationDays, model.Params = 2, 20, map[string]float64{"trees": 5, "min_leaf": 50}
		s.Settings.Train.Models["trees"], s.Settings.Train.Jobs = model, 1
		return s
	}
	walk := train.Request{Models: []string{"trees"}, From: market.MustDate("2024-11-02")}
	whole := trees()
	must.Get(transcript(t.Context(), whole, walk, nil))
	want := ownBundles(whole)
	if len(want) != 2 || !strings.HasPrefix(want[0], "2024-11-04") || !strings.HasPrefix(want[1], "2025-01-02") {
		t.Fatalf("got %v", want)
	}
	if left := must.Get(filepath.Glob(filepath.Join(whole.Workspace.TrainingDir(), "*", "*"))); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
	if said := must.Get(transcript(t.Context(), whole, train.Request{Models: walk.Models}, nil)); !strings.Contains(said, "serves until 2025-12-31") {
		t.Errorf("with nothing due it said %q", said)
	}

	whole.Settings.Train.Models["trees"].Params["leaves"] = 3
	if said := must.Get(transcript(t.Context(), whole, train.Request{Models: walk.Models}, nil)); !strings.Contains(said, "added the version") {
		t.Errorf("with another recipe it said %q", said)
	}

	parts := trees()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	_, err := transcript(ctx, parts, walk, func(line string) {
		if strings.Contains(line, ": fitted") {
			stop()
		}
	})
	must.Fail(t, err, "canceled")
	one, zero := 1, 0
	for _, seed := range []*int{&one, &zero} {
		if len(ownBundles(parts)) > 0 {
			t.Fatal("a version was added before all its seeds were fitted")
		}
		must.Get(transcript(t.Context(), parts, train.Request{Models: walk.Models, From: walk.From, Fold: &one, Seed: seed}, nil))
	}
	if got := ownBundles(parts); !slices.Equal(got, want[1:]) {
		t.Errorf("the second fold alone gives %v, want %v", got, want[1:])
	}
	said := must.Get(transcript(t.Context(), parts, walk, nil))
	if got := ownBundles(parts); !slices.Equal(got, want) || strings.Count(said, "by an earlier run") != 3 {
		t.Errorf("got %v, want %v, after\n%s", got, want, said)
	}
}

func TestTuningChoosesTheParametersThatValidateBest(t *testing.T) {
	s := newSetup(t)
	model := config.NewModel("gbdt", "forest18")
	model.Seeds, model.ValidationDays, model.Params = 1, 0, map[string]float64{"min_leaf": 50, "leaves": 2}
	model.Tune, model.TuneFolds = map[string][]float64{"trees": {1, 60}}, 2
	s.Settings.Train.Models["trees"] = model
	s.Settings.Signals = nil
	said := must.Get(transcript(t.Context(), s, train.Request{}, nil))
	manifests := must.Get(filepath.Glob(filepath.Join(s.Workspace.ModelsDir(), "*", "*", "manifest.json")))
	if len(manifests) != 1 || !strings.Contains(string(must.Get(os.ReadFile(manifests[0]))), `"trees": 60`) {
		t.Errorf("got %v after\n%s", manifests, said)
	}
}
