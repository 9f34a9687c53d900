// Package study measures how much of a model's result is chance: of the seed, of the training set, of the stocks tested
// and of the dates. docs/study.md defines each figure.
package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/research/train"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/trainer"
)

const (
	maxSeeds = 1000
	// mostShuffles is enough to tell a leak, and testSamples the least for the bootstraps that need no fit.
	mostShuffles = 20
	testSamples  = 100
)

// Request says what to study.
type Request struct {
	Models     []string
	Seeds      int         // and so many samples of the training set
	From, To   market.Date // the dates tested. To is by default the end of the history
	Since      market.Date // no earlier day is an example
	RefitYears int         // 0 is each model's own
	Keep       bool        // leave the examples and fits on disk for the next run
}

// Check refuses a request that no workspace could meet.
func (r Request) Check() error {
	switch {
	case len(r.Models) == 0:
		return errors.New("name a model with --model, such as logistic")
	case r.From == 0:
		return errors.New("give the first date to test with --from")
	case r.Seeds < 1 || r.Seeds > maxSeeds:
		return fmt.Errorf("--seeds is %d, and must be from 1 to %d", r.Seeds, maxSeeds)
	case r.RefitYears < 0 || r.RefitYears > 100:
		return fmt.Errorf("--refit-years is %d, and must be from 1 to 100", r.RefitYears)
	}
	return nil
}

// study is a run under way.
type study struct {
	Request
	bench *train.Bench
	tally train.Tally
}

// Run studies each model in turn. It adds none to the workspace, and reuses the fits of a run that was stopped.
func Run(ctx context.Context, setup service.Setup, request Request, watcher train.Watcher) (result *Result, err error) {
	if err := request.Check(); err != nil {
		return nil, err
	}
	bench, err := train.Open(ctx, setup, request.Since, watcher)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, bench.Close()) }()
	s := &study{Request: request, bench: bench, tally: train.Tally{Watcher: watcher}}
	var walks []*walk
	for i, name := range request.Models {
		if slices.Index(request.Models, name) < i {
			continue
		}
		w, err := s.plan(name)
		if err != nil {
			return nil, err
		}
		walks = append(walks, w)
	}
	if _, err := trainer.Python(); err != nil {
		return nil, err
	}
	if err := bench.Prepare(ctx); err != nil {
		return nil, err
	}
	result = &Result{Seeds: request.Seeds}
	for _, w := range walks {
		model, err := s.examine(ctx, w)
		if err != nil {
			return nil, fmt.Errorf("model %s: %w", w.Name, err)
		}
		result.Models = append(result.Models, model)
	}
	if request.Keep {
		return result, nil
	}
	return result, bench.Tidy(s.tally.Fits...)
}

// walk is a model's versions, and the days on which they are tested.
type walk struct {
	*train.Recipe
	versions []*version
	days     []*testDay // of all the versions, in order
	notes    []string
}

type version struct {
	train.Fold
	tuning train.Tuning
	params map[string]float64 // once it is tuned
	tested market.Calendar
}

// plan checks all that it can before any slow work starts, and asks for the examples.
func (s *study) plan(name string) (*walk, error) {
	b := s.bench
	r, err := train.NewRecipe(b.Settings.Train, name, b.SetNamed)
	if err != nil {
		return nil, err
	}
	w, to := &walk{Recipe: r}, min(cmp.Or(s.To, b.Next), b.Next)
	starts := append(b.FirstDates(s.From, to, cmp.Or(s.RefitYears, r.RefitYears)), to+1)
	for i, start := range starts[:len(starts)-1] {
		known := b.KnownBefore(b.Days.Between(start, starts[i+1]-1), r.Label, b.Next)
		v := &version{tested: b.Sample(train.Fold{Training: known}, r, 0).Training}
		if len(v.tested) == 0 {
			continue
		}
		if v.Fold, err = b.Fold(r, start); err != nil {
			return nil, err
		}
		for seed := range min(s.Seeds, r.Seeds) { // later seeds take the same days again
			b.WantFold(r, b.Sample(v.Fold, r, seed))
		}
		b.Want(r, v.tested...)
		if v.tuning, err = b.PlanTuning(r, v.Fold); err != nil {
			return nil, err
		}
		s.tally.Total += v.tuning.Fits() + len(s.trials())
		w.versions = append(w.versions, v)
	}
	if len(w.versions) == 0 {
		return nil, fmt.Errorf("%s has no day from %s to %s on which %s is known; the history ends before %s", name, s.From, to, r.Label.Name, b.Next)
	}
	return w, nil
}
