package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/dailyalpha/dailyalpha/aggregate"
	"github.com/dailyalpha/dailyalpha/bench/internal/harness"
	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/window30"
	"github.com/dailyalpha/dailyalpha/inference/catalog"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

// engineBatch times the real command.
func (b *bench) engineBatch(ctx context.Context) (cost harness.Cost, err error) {
	var command *exec.Cmd
	execute := func(name string, args ...string) error {
		command = exec.CommandContext(ctx, name, args...)
		command.Stderr = os.Stderr
		return command.Run()
	}
	binary := filepath.Join(b.scratch, "dailyalpha")
	if err := execute("go", "build", "-o", binary, "./cmd/dailyalpha"); err != nil {
		return cost, err
	}
	syscall.Sync() // or the batch's own fsync waits for the binary
	cost, err = harness.Measure(func() error {
		return execute(binary, "--dir", b.workspace, "score", "--signal", config.BaselineSignal, "--from", b.simulated.Days[historyDays].String())
	})
	if err == nil {
		cost.CPU = (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds()
	}
	return cost, err
}

// engineCloses times the last days as serve scores them, and checks each run against the one that the batch stored.
func (b *bench) engineCloses() (costs []harness.Cost, stocks int, err error) {
	scorer, signal, err := b.newScorer()
	if err != nil {
		return nil, 0, err
	}
	stored, err := store.Open(b.workspace).Snapshot()
	if err != nil {
		return nil, 0, err
	}
	p, last := panel.New(), b.simulated.Days.UpTo(market.MaxDate, closes)
	for _, t := range b.simulated.Until(last[0] - 1) {
		p.Apply(t)
	}
	for _, day := range last {
		tables := b.simulated.On(day, 0)
		bars := tables[len(tables)-1]
		for _, t := range tables[:len(tables)-1] {
			p.Apply(t)
		}
		scorer.Prepare(p, signal, day)
		var r *run.Run
		cost, err := harness.Measure(func() (err error) {
			p.Apply(bars)
			r, err = scorer.Score(engine.AtClose(p, day), signal)
			return err
		})
		if err != nil {
			return nil, 0, err
		}
		if batch := stored.Latest(store.SlotOf(r)); batch == nil || batch.RunID != r.ID {
			return nil, 0, fmt.Errorf("the close of %s is not the run that the batch stored", day)
		}
		costs, stocks = append(costs, cost), len(r.Symbols)
	}
	return costs, stocks, nil
}

// latestStarters has one loaded version of each model, which is valid for all of the simulated days.
type latestStarters map[string]*engine.Version

func (l latestStarters) For(model string, _ market.Date, _ bool) (*engine.Version, error) {
	return l[model], nil
}

func (b *bench) newScorer() (_ *engine.Scorer, signal engine.Signal, err error) {
	settings := config.Default()
	signals, err := engine.Signals(settings)
	if err != nil {
		return nil, signal, err
	}
	signal = signals[slices.IndexFunc(signals, func(s engine.Signal) bool { return s.Name == config.BaselineSignal })]
	runtime, err := service.NewRuntime(settings.Inference)
	if err != nil {
		return nil, signal, err
	}
	starters, err := catalog.Read(store.Open(b.workspace).ModelsDir())
	if err != nil {
		return nil, signal, err
	}
	models := latestStarters{}
	for _, name := range signal.Models {
		if models[name], err = load(runtime, starters.For(name, market.MaxDate)[0]); err != nil {
			return nil, signal, err
		}
	}
	return &engine.Scorer{
		Universe: settings.Universe, Models: models, ICs: aggregate.DecodeICCache(nil),
		Provider: runtime.Provider(), Arithmetic: runtime.Fingerprint(),
	}, signal, nil
}

func load(runtime service.Runtime, starter catalog.Version) (*engine.Version, error) {
	b, err := starter.Open()
	if err != nil {
		return nil, err
	}
	version, err := engine.NewVersion(b, true, func(string) (features.Set, error) { return window30.Set{}, nil })
	if err != nil {
		return nil, err
	}
	version.Predictor, err = runtime.Load(b)
	return version, err
}
