package study

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"

	"github.com/zeebo/xxh3"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/research/train"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/trainer"
)

// trial is one fit of every version of a walk.
type trial struct {
	source string
	number int
}

func (r Request) trials() (all []trial) {
	for _, source := range []string{Seeds, TrainingSet, Shuffled} {
		for number := range r.Seeds {
			if source != Shuffled || number < mostShuffles {
				all = append(all, trial{source, number})
			}
		}
	}
	return all
}

// randomFor gives each draw a stream of its own, so that none depends on the order of the work or on how many there are.
func randomFor(what ...any) *rand.Rand {
	return rand.New(rand.NewPCG(xxh3.HashString(fmt.Sprintln(what...)), 0)) //nolint:gosec // a study must repeat
}

// resample draws n of n places with replacement, and returns them in order.
func resample(random *rand.Rand, n int) []int {
	draws, places := make([]int32, n), make([]int, 0, n)
	for range n {
		draws[random.IntN(n)]++
	}
	for place, count := range draws {
		for range count {
			places = append(places, place)
		}
	}
	return places
}

// job returns a trial's fit of one version. Shuffles vary the seed too, or a network's first weights would tilt them all one way.
func (s *study) job(w *walk, v *version, t trial) (trainer.Job, error) {
	seed := t.number
	if t.source == TrainingSet {
		seed = 0
	}
	job, err := s.bench.Job(w.Recipe, s.bench.Sample(v.Fold, w.Recipe, seed), v.params, seed)
	if err != nil || t.source == Seeds {
		return job, err
	}
	if t.source == Shuffled { // true validation labels would choose the luckiest round
		err = t.draw(job.Validation)
	}
	return job, errors.Join(err, t.draw(job.Train))
}

// draw resamples or shuffles within each day, so that every day keeps its weight.
func (t trial) draw(days []trainer.Day) error {
	for i := range days {
		day := &days[i]
		targets, err := trainer.ReadRows(day.Target)
		if err != nil {
			return err
		}
		for row, target := range targets {
			if !math.IsNaN(float64(target)) {
				day.Rows = append(day.Rows, row)
			}
		}
		if random := randomFor(t, day.Date); t.source == Shuffled {
			day.TargetRows = features.Pick(day.Rows, random.Perm(len(day.Rows)))
		} else {
			day.Rows = features.Pick(day.Rows, resample(random, len(day.Rows)))
		}
	}
	return nil
}

// try fits a trial's versions, and returns the scores that each gives on its own days.
func (s *study) try(ctx context.Context, w *walk, t trial) (scores, error) {
	all := make(scores, len(w.days))
	return all, s.visitDays(ctx, w, t, s.tally.Add, func(i int, model service.LoadedModel, inputs map[string][]float32) (err error) {
		all[i], err = w.days[i].predict(model, inputs)
		return err
	})
}

type dayVisitor func(day int, model service.LoadedModel, inputs map[string][]float32) error

// visitDays gives each test day with its features and a trial's version for it, as the engine loads that.
func (s *study) visitDays(ctx context.Context, w *walk, t trial, fitted func(train.Fit), visit dayVisitor) error {
	for _, v := range w.versions {
		job, err := s.job(w, v, t)
		if err != nil {
			return err
		}
		fit, err := s.bench.Fit(ctx, job)
		if err != nil {
			return err
		}
		fitted(fit)
		if err := s.visitVersion(ctx, w, v, fit, visit); err != nil {
			return err
		}
	}
	return nil
}

func (s *study) visitVersion(ctx context.Context, w *walk, v *version, fit train.Fit, visit dayVisitor) (err error) {
	dir, err := s.bench.Workspace.TempDir()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := train.WriteBundle(dir, w.Recipe, v.Fold, v.params, fit); err != nil {
		return err
	}
	opened, err := bundle.Open(os.DirFS(dir))
	if err != nil {
		return err
	}
	model, err := s.bench.Runtime.Load(opened)
	if err != nil {
		return err
	}
	defer model.Close()
	for i, day := range w.days {
		if day.version != v {
			continue
		}
		inputs, err := w.inputs(day)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		if err := visit(i, model, inputs); err != nil {
			return err
		}
	}
	return nil
}
