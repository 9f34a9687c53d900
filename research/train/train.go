package train

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/trainer"
)

// Run trains the versions that a request asks for, and adds each to the workspace as soon as its last seed is done.
func Run(ctx context.Context, setup service.Setup, request Request, watcher Watcher) (err error) {
	b, err := Open(ctx, setup, request.Since, watcher)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.Close()) }()
	versions, err := b.plan(request)
	if err != nil || len(versions) == 0 {
		return err
	}
	if _, err := trainer.Python(); err != nil {
		return err
	}
	finished := &Tally{Watcher: watcher}
	for _, v := range versions {
		b.Sayf("%s %s: %s", v.Name, v.FirstDate, v.describeDays())
		finished.Total += v.tuning.Fits() + len(v.seeds)
	}
	if err := b.Prepare(ctx); err != nil {
		return err
	}
	if err := b.makeAll(ctx, versions, finished); err != nil || request.Keep || request.Seed != nil {
		return err
	}
	return b.Tidy(finished.Fits...)
}

func (v version) describeDays() string {
	text := fmt.Sprintf("training on %s to %s", v.Training[0], last(v.Training))
	if len(v.Validation) > 0 {
		text += fmt.Sprintf(", validating on %s to %s", v.Validation[0], last(v.Validation))
	}
	return text
}

// makeAll goes on after a version has failed, since hours of other work may be waiting.
func (b *Bench) makeAll(ctx context.Context, versions []version, finished *Tally) error {
	b.progress("fitting", 0, finished.Total)
	problems := make([]error, len(versions))
	var making errgroup.Group
	making.SetLimit(b.Jobs) // so that versions finish in order, and not all at the end
	for i, v := range versions {
		making.Go(func() error {
			if err := b.makeVersion(ctx, v, finished); err != nil {
				problems[i] = fmt.Errorf("model %s %s: %w", v.Name, v.FirstDate, err)
			}
			return nil
		})
	}
	return errors.Join(making.Wait(), errors.Join(problems...))
}

func (b *Bench) makeVersion(ctx context.Context, v version, finished *Tally) error {
	params, err := b.Tune(ctx, v.tuning, finished.Add)
	if err != nil {
		return err
	}
	jobs := make([]trainer.Job, v.Seeds)
	for seed := range jobs {
		if jobs[seed], err = b.Job(v.Recipe, b.Sample(v.Fold, v.Recipe, seed), params, seed); err != nil {
			return err
		}
	}
	fitting, fittingCtx := errgroup.WithContext(ctx)
	for _, seed := range v.seeds {
		fitting.Go(func() error {
			fit, err := b.Fit(fittingCtx, jobs[seed])
			if err == nil {
				b.Sayf("%s %s seed %d: %s", v.Name, v.FirstDate, seed, describeFit(fit, len(v.Validation) > 0))
				finished.Add(fit)
			}
			return err
		})
	}
	if err := fitting.Wait(); err != nil {
		return err
	}
	fits := make([]Fit, len(jobs))
	for seed, job := range jobs {
		var found bool
		if fits[seed], found = b.Finished(job); !found {
			b.Sayf("%s %s: seed %d is still to be fitted; the run that fits the last seed adds the version", v.Name, v.FirstDate, seed)
			return nil
		}
	}
	return b.install(ctx, v, params, fits)
}

func describeFit(fit Fit, validated bool) string {
	text := "fitted"
	if fit.Resumed {
		text = "fitted by an earlier run"
	}
	if validated {
		text += fmt.Sprintf(", validation RankIC %.2f%%", 100*fit.Seed.ValidationRankIC)
	}
	return text
}
