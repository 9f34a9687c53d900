package service

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/sets"
	"github.com/dailyalpha/dailyalpha/inference"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/inference/catalog"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/sink"
	"github.com/dailyalpha/dailyalpha/store"
)

// These tests are about the drivers, so their models are one feature each. ONNX Runtime is met in the commands' tests.

const (
	historyDays = 50
	signal      = config.DefaultSignal
)

var (
	simulated = sim.New(sim.Options{Seed: 11, Stocks: 40, Days: 120})
	days      = simulated.Days
	longAgo   = market.MustDate("2023-01-03")
)

// setupIn gives a folder what a new process would have. Its windows are short, to keep the tests quick.
func setupIn(dir string, settings config.Settings) Setup {
	settings.Features.Signature = config.Signature{DailyDays: 10, MinuteDays: 3, MinuteStep: 30}
	settings.Features.MarketState.Days = 10
	return Setup{Workspace: store.Open(dir), Settings: settings, SetNamed: must.Get(sets.Load(dir, settings.Features)).Named, Runtime: &toyRuntime{}}
}

// toy is a model's parameters: it scores by the close so many days ago, unless it has a fault.
type toy = map[string]float64

type toyRuntime struct{ open, predictions atomic.Int64 }

func (*toyRuntime) Provider() string    { return "cpu" }
func (*toyRuntime) Fingerprint() string { return "toy" }

func (r *toyRuntime) Load(b *bundle.Bundle) (LoadedModel, error) {
	if b.Training.Params["fails_probes"] == 1 {
		return nil, errors.New(b.String() + ": probe differs")
	}
	if err := b.Verify(); err != nil {
		return nil, err
	}
	r.open.Add(1)
	return toyModel{b.Training.Params, b.Inputs[1:], r}, nil
}

type toyModel struct {
	params  toy
	others  []bundle.Input // every value of these moves the score too
	runtime *toyRuntime
}

func (m toyModel) Close() { m.runtime.open.Add(-1) }

func (m toyModel) Predict(inputs map[string][]float32, stocks int) (inference.Prediction, error) {
	m.runtime.predictions.Add(1)
	seeds := [][]float32{make([]float32, stocks), make([]float32, stocks)}
	for s := range stocks {
		for seed := range seeds {
			seeds[seed][s] = inputs["window30"][s*180+(29-int(m.params["ago"]))*6+3+seed]
			for _, other := range m.others {
				row := inputs[other.Name]
				if !other.PerDay {
					row = row[s*other.Width() : (s+1)*other.Width()]
				}
				for column, value := range row {
					seeds[seed][s] += value * float32((column+s)%7) / float32(len(row))
				}
			}
			if m.params["constant"] == 1 {
				seeds[seed][s] = 1
			}
		}
	}
	if m.params["nan"] == 1 {
		seeds[0][0] = float32(math.NaN())
	}
	return inference.Prediction{Scores: seeds}, nil
}

func addModel(t testing.TB, setup Setup, name string, firstDate market.Date, params toy, otherSets ...string) {
	dir := t.TempDir()
	var inputs []bundle.Input
	for _, name := range append([]string{"window30"}, otherSets...) {
		set := must.Get(setup.SetNamed(name)).Describe()
		inputs = append(inputs, bundle.Input{Name: name, FeatureSet: name, Fingerprint: set.Fingerprint, Shape: set.Shape, PerDay: set.PerDay})
	}
	var probes []bundle.Probe
	for _, stocks := range []int{1, 2} {
		probe := bundle.Probe{Stocks: stocks, Inputs: map[string][]float32{}, Score: make([]float32, stocks)}
		for _, input := range inputs {
			probe.Inputs[input.Name] = make([]float32, input.Len(stocks))
		}
		probes = append(probes, probe)
	}
	must.Do(os.WriteFile(filepath.Join(dir, "probes.json"), must.Get(json.Marshal(probes)), 0o600))
	must.Do(os.WriteFile(filepath.Join(dir, "graph.onnx"), []byte("toy"), 0o600))
	must.Do(bundle.Write(dir, bundle.Manifest{
		Model: name, Kind: "toy", Label: "return10", FirstDate: firstDate,
		Inputs:   inputs,
		Seeds:    []bundle.Seed{{Graph: bundle.File{Name: "graph.onnx"}, Probes: bundle.File{Name: "probes.json"}}},
		Training: bundle.Training{LabelsKnownOn: firstDate - 1, Params: params},
	}))
	must.Get(catalog.Add(setup.Workspace.ModelsDir(), dir))
}

// newSetup returns a workspace with the tables, and a signal of two models whose vote looks back eight ICs.
func newSetup(t testing.TB, tables ...*dataset.Table) Setup {
	setup := setupIn(t.TempDir(), config.Default())
	vote := config.NewSignal("fast", "slow")
	vote.ICWindow, vote.MinICs, vote.Neutralise = 8, 3, []string{config.Industry}
	setup.Settings.Signals = map[string]config.Signal{signal: vote}
	addModel(t, setup, "fast", longAgo, toy{"ago": 5})
	addModel(t, setup, "slow", longAgo, toy{"ago": 20})
	must.Do(Store(setup.Workspace, tables...))
	return setup
}

func copyOf(t testing.TB, setup Setup) Setup {
	dir := t.TempDir()
	must.Do(os.CopyFS(dir, os.DirFS(setup.Workspace.Dir())))
	return setupIn(dir, setup.Settings)
}

// score runs a batch and returns its runs of the signal by date.
func score(setup Setup, from, to market.Date, sinks ...sink.Sink) (map[market.Date]*run.Run, error) {
	runs := map[market.Date]*run.Run{}
	return runs, Batch{Setup: setup, From: from, To: to, Sinks: sinks, Committed: func(committed []*run.Run) {
		for _, r := range committed {
			if r.Signal == signal {
				runs[r.Date] = r
			}
		}
	}}.Run(context.Background())
}

func scoreDay(setup Setup, day market.Date) *run.Run { return must.Get(score(setup, day, day))[day] }

func reasons(r *run.Run) []run.Reason {
	var all []run.Reason
	for _, d := range r.Degraded {
		all = append(all, d.Reason)
	}
	return all
}

// edited returns one of the bars with its close moved above its high.
func edited(bars *dataset.Table, row int) *dataset.Table {
	one := bars.Take([]int32{int32(row)})
	one.Numbers("close")[0] = one.Numbers("high")[0] + 0.01
	one.Numbers("high")[0] += 0.01
	return one
}

// memorySink keeps what it is sent.
type memorySink struct {
	name string
	mu   sync.Mutex
	sent []run.Publication
	fail func(run.Publication) error
}

func (s *memorySink) Name() string { return s.name }
func (s *memorySink) Close() error { return nil }

func (s *memorySink) Send(_ context.Context, p run.Publication) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fail != nil {
		if err := s.fail(p); err != nil {
			return err
		}
	}
	s.sent = append(s.sent, p)
	return nil
}

func (s *memorySink) failWith(fail func(run.Publication) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fail = fail
}

func (s *memorySink) Finals(context.Context, market.Date) (map[sink.Key]string, error) {
	ids := map[sink.Key]string{}
	for _, p := range s.finals() {
		ids[sink.Key{Signal: p.Signal, Date: p.Date}] = p.ID
	}
	return ids, nil
}

func (s *memorySink) finals() []*run.Run {
	s.mu.Lock()
	defer s.mu.Unlock()
	var runs []*run.Run
	for _, p := range s.sent {
		if p.Kind == run.Final {
			runs = append(runs, p.Run)
		}
	}
	return runs
}
