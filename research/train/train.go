package train

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/dailyalpha/dailyalpha/inference/bundle"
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
	finished := &tally{Watcher: watcher}
	for _, v := range versions {
		b.say("%s %s: %s", v.Name, v.FirstDate, v.describeDays())
		finished.total += v.tuning.Fits() + len(v.seeds)
	}
	if err := b.Prepare(ctx); err != nil {
		return err
	}
	if err := b.makeAll(ctx, versions, finished); err != nil || request.Keep || request.Seed != nil {
		return err
	}
	return b.Tidy(finished.fits...)
}

func (v version) describeDays() string {
	text := fmt.Sprintf("training on %s to %s", v.Training[0], last(v.Training))
	if len(v.Validation) > 0 {
		text += fmt.Sprintf(", validating on %s to %s", v.Validation[0], last(v.Validation))
	}
	return text
}

// tally counts the fits that are done.
type tally struct {
	Watcher
	mu    sync.Mutex
	fits  []Fit
	total int
}

func (t *tally) add(fit Fit) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.fits = append(t.fits, fit)
	t.progress("fitting", len(t.fits), t.total)
}

// makeAll goes on after a version has failed, since hours of other work may be waiting.
func (b *Bench) makeAll(ctx context.Context, versions []version, finished *tally) error {
	b.progress("fitting", 0, finished.total)
	problems := make([]error, len(versions))
	var making errgroup.Group
	making.SetLimit(b.jobs) // so that versions finish in order, and not all at the end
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

func (b *Bench) makeVersion(ctx context.Context, v version, finished *tally) error {
	params, err := b.Tune(ctx, v.tuning, finished.add)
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
				b.say("%s %s seed %d: %s", v.Name, v.FirstDate, seed, describeFit(fit, len(v.Validation) > 0))
				finished.add(fit)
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
			b.say("%s %s: seed %d is still to be fitted; the run that fits the last seed adds the version", v.Name, v.FirstDate, seed)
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

func (b *Bench) install(ctx context.Context, v version, params map[string]float64, fits []Fit) (err error) {
	dir, err := b.Workspace.TempDir()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := WriteBundle(dir, v.Recipe, v.Fold, params, fits...); err != nil {
		return err
	}
	if err := b.ProfileBundle(ctx, dir); err != nil { // a fault of the bundle's own comes back from AddBundle
		b.say("%s %s: the dashboard will show no drift for it: %v", v.Name, v.FirstDate, err)
	}
	if _, err := b.AddBundle(dir); err != nil {
		return err
	}
	b.say("%s: added the version valid from %s", v.Name, v.FirstDate)
	return nil
}

// WriteBundle makes a bundle of some fits in a folder.
func WriteBundle(dir string, r *Recipe, f Fold, params map[string]float64, fits ...Fit) error {
	m := bundle.Manifest{
		Model: r.Name, Kind: r.Kind, Label: r.Label.Name, FirstDate: f.FirstDate,
		Inputs:  slices.DeleteFunc(slices.Clone(r.Inputs), func(in bundle.Input) bool { return !slices.Contains(fits[0].Inputs, in.Name) }),
		Outputs: fits[0].Outputs, StocksInteract: fits[0].StocksInteract,
		Training: bundle.Training{From: f.Training[0], To: last(f.Training), LabelsKnownOn: f.LabelsKnownOn, Params: params},
	}
	if !r.Label.Monthly {
		m.Training.Every = r.Every
	}
	if len(f.Validation) > 0 {
		m.Training.ValidationFrom, m.Training.ValidationTo = f.Validation[0], last(f.Validation)
	}
	for _, fit := range fits {
		m.Seeds = append(m.Seeds, fit.Seed)
		for _, file := range []bundle.File{fit.Seed.Graph, fit.Seed.Probes} {
			content, err := os.ReadFile(filepath.Join(fit.Dir, file.Name))
			if err != nil {
				return err
			}
			if err := os.WriteFile(filepath.Join(dir, file.Name), content, 0o644); err != nil {
				return err
			}
		}
	}
	return bundle.Write(dir, m)
}
