package study

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/research/train"
	"github.com/dailyalpha/dailyalpha/trainer"
)

// examine does all of one model's study.
func (s *study) examine(ctx context.Context, w *walk) (m Model, err error) {
	if err := s.loadDays(ctx, w); err != nil {
		return m, err
	}
	m = Model{Name: w.Name, Kind: w.Kind, Label: w.Label.Name, From: w.days[0].Date, To: w.days[len(w.days)-1].Date, Days: len(w.days)}
	before := len(s.tally.Fits)
	for _, v := range w.versions {
		s.tally.Sayf("%s %s: training on %s to %s, testing on %d days", w.Name, v.FirstDate, v.Training[0], v.Training[len(v.Training)-1], len(v.tested))
		if v.params, err = s.bench.Tune(ctx, v.tuning, s.tally.Add); err != nil {
			return m, err
		}
		m.Versions = append(m.Versions, Version{v.FirstDate, v.Training[0], v.Training[len(v.Training)-1], v.params})
	}
	t := &test{label: w.Label, chance: trainer.GivesChance(w.Kind, w.Label.Class)}
	if !w.Label.Monthly {
		t.overlap = (w.Label.Horizon - 1) / w.Every
	}
	for _, day := range w.days {
		t.add(day.Outcome)
	}
	seeds, drawn, err := s.tryAll(ctx, w, t)
	if err != nil {
		return m, err
	}
	fits := s.tally.Fits[before:]
	resumed := slices.DeleteFunc(slices.Clone(fits), func(fit train.Fit) bool { return !fit.Resumed })
	s.tally.Sayf("%s: %d fits, %d of them by an earlier run", w.Name, len(fits), len(resumed))

	first, samples := t.measure(seeds[0]), max(s.Seeds, testSamples)
	drawn[TestSet], drawn[TestDates] = make([]Figures, samples), make([]Figures, samples)
	err = parallel.Try(samples, func(i int) error {
		if ctx.Err() == nil {
			drawn[TestSet][i], drawn[TestDates][i] = t.resampleStocks(seeds[0], randomFor(TestSet, i)), t.resampleDates(first, randomFor(TestDates, i))
		}
		return ctx.Err()
	})
	if err != nil {
		return m, err
	}
	for _, source := range sources {
		m.Sources = append(m.Sources, newSource(source, drawn[source]))
	}
	m.Control, m.Classes, m.Errors = newControl(drawn[Shuffled]), classesOf(first), t.errorsOf(seeds[0])
	if m.Ensemble, err = t.ensemble(ctx, seeds); err != nil {
		return m, err
	}
	if m.Importance, err = s.importance(ctx, w, seeds[0]); err != nil {
		return m, err
	}
	m.Notes = w.caveats(m, t)
	return m, nil
}

// tryAll returns each seed's scores, and the figures of every trial by its source.
func (s *study) tryAll(ctx context.Context, w *walk, t *test) (seeds []scores, drawn map[string][]Figures, err error) {
	trials := s.trials()
	seeds, figures := make([]scores, s.Seeds), make([]Figures, len(trials))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(s.bench.Jobs)
	for i, trial := range trials {
		group.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			own, err := s.try(ctx, w, trial)
			if err != nil {
				return fmt.Errorf("%s %d: %w", titleOf(trial.source), trial.number, err)
			}
			if figures[i] = t.figures(t.measure(own)); trial.source == Seeds {
				seeds[trial.number] = own
			}
			return nil
		})
	}
	err, drawn = group.Wait(), map[string][]Figures{}
	for i, trial := range trials {
		drawn[trial.source] = append(drawn[trial.source], figures[i])
	}
	return seeds, drawn, err
}
