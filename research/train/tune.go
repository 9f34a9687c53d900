package train

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Tuning is the choice of a version's parameters by cross-validation within its training days.
type Tuning struct {
	recipe *Recipe
	folds  []Fold
}

// PlanTuning asks for the examples that tuning needs, which is none for a model with nothing to tune.
func (b *Bench) PlanTuning(r *Recipe, f Fold) (Tuning, error) {
	if len(r.candidates()) == 1 {
		return Tuning{recipe: r}, nil
	}
	days := b.Sample(f, r, 0).Training
	b.Want(r, days...)
	folds, err := b.CrossValidation(days, r.Label, r.TuneFolds)
	if err != nil {
		return Tuning{}, fmt.Errorf("train.models.%s: %w", r.Name, err)
	}
	return Tuning{recipe: r, folds: folds}, nil
}

// Fits returns how many fits the tuning takes.
func (t Tuning) Fits() int { return len(t.folds) * len(t.recipe.candidates()) }

// Tune returns the parameters with the best mean validation RankIC, the first of equals. It tells done of each fit.
func (b *Bench) Tune(ctx context.Context, t Tuning, done func(Fit)) (map[string]float64, error) {
	candidates := t.recipe.candidates()
	if len(t.folds) == 0 {
		return candidates[0], nil
	}
	figures := make([]float64, t.Fits())
	group, ctx := errgroup.WithContext(ctx)
	for i := range figures {
		group.Go(func() error {
			job, err := b.Job(t.recipe, t.folds[i%len(t.folds)], candidates[i/len(t.folds)], 0)
			if err != nil {
				return err
			}
			fit, err := b.Fit(ctx, job)
			if err == nil {
				figures[i] = fit.Seed.ValidationRankIC
				done(fit)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var means []float64
	for figures := range slices.Chunk(figures, len(t.folds)) {
		means = append(means, stat.Mean(figures, nil))
	}
	best, chosen := floats.MaxIdx(means), ""
	for _, name := range slices.Sorted(maps.Keys(t.recipe.Tune)) {
		chosen += fmt.Sprintf(" %s %v,", name, candidates[best][name])
	}
	b.Sayf("%s: chose%s with a RankIC of %.2f%% over %d folds", t.recipe.Name, chosen, 100*means[best], len(t.folds))
	return candidates[best], nil
}
