// Package train fits models: it chooses the days, writes the engine's own features and labels for the trainer,
// and turns what comes back into bundles.
package train

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
	"golang.org/x/sync/semaphore"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/trainer"
)

// resultName is the file that marks a fit's folder as finished.
const resultName = "fitted.json"

// Bench is a workspace made ready for fitting. What is done on it stays on disk until Tidy, so a run can resume.
type Bench struct {
	service.Setup
	Timeline
	*Examples
	Jobs  int // fits at a time
	slots *semaphore.Weighted
	inUse *flock.Flock
	pool  trainer.Pool
}

// Open reads the workspace's trading days from a date on. The caller closes the bench.
func Open(ctx context.Context, setup service.Setup, since market.Date, watcher Watcher) (*Bench, error) {
	history, err := service.LoadHistory(setup.Workspace)
	if err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(filepath.Join(setup.Workspace.TrainingDir(), "examples"))
	if err != nil {
		return nil, err
	}
	b := &Bench{
		Setup: setup, Examples: &Examples{Dir: dir, History: history, Universe: setup.Settings.Universe, Watcher: watcher},
		Jobs: cmp.Or(setup.Settings.Train.Jobs, runtime.GOMAXPROCS(0)),
	}
	b.slots = semaphore.NewWeighted(int64(b.Jobs))
	if b.Days, err = history.TradingDays(ctx, since, market.MaxDate); err != nil {
		return nil, err
	}
	if len(b.Days) == 0 {
		return nil, fmt.Errorf("the workspace has no daily bars since %s", since)
	}
	b.Next = history.Panel.Calendar().NextOpen(last(b.Days))
	if b.inUse, err = setup.Workspace.Lock("training"); err != nil {
		return nil, err
	}
	return b, b.inUse.RLock()
}

// Close lets another run remove the examples.
func (b *Bench) Close() error { return errors.Join(b.pool.Close(), b.inUse.Close()) }

// Tidy removes some fits, and all the examples unless another run is using them.
func (b *Bench) Tidy(fits ...Fit) error {
	var problems []error
	for _, fit := range fits {
		problems = append(problems, os.RemoveAll(fit.Dir))
	}
	if err := b.inUse.Unlock(); err != nil {
		return err
	}
	alone, err := b.inUse.TryLock()
	if alone {
		err = os.RemoveAll(b.Dir)
	}
	return errors.Join(append(problems, err)...)
}

// Job returns the fit of one seed on a fold whose examples have been prepared.
func (b *Bench) Job(r *Recipe, f Fold, params map[string]float64, seed int) (trainer.Job, error) {
	job := trainer.Job{
		Kind: r.Kind, Seed: seed, Params: params, Inputs: r.Inputs,
		Train: b.Files(r, f.Training), Validation: b.Files(r, f.Validation),
	}
	if len(job.Train) == 0 || len(job.Validation) == 0 && r.ValidationDays > 0 {
		return job, fmt.Errorf("no day is left on which to train or validate %s; import more history, or lower train.every", r.Name)
	}
	return job, nil
}

// Fit is a finished job.
type Fit struct {
	trainer.Fitted
	Dir     string // holds its graph, its probes and the trainer's log
	Resumed bool   // an earlier run did the work
}

// Finished returns a job's fit if some run has completed it.
func (b *Bench) Finished(job trainer.Job) (fit Fit, found bool) {
	fit = Fit{Dir: filepath.Join(filepath.Dir(b.Dir), "fits", job.Hash()), Resumed: true}
	text, err := os.ReadFile(filepath.Join(fit.Dir, resultName))
	return fit, err == nil && json.Unmarshal(text, &fit.Fitted) == nil
}

// Fit runs a job unless it is finished. Any number of goroutines may call it; train.jobs of them work at a time.
func (b *Bench) Fit(ctx context.Context, job trainer.Job) (Fit, error) {
	if err := b.slots.Acquire(ctx, 1); err != nil {
		return Fit{}, err
	}
	defer b.slots.Release(1)
	fit, found := b.Finished(job)
	if found {
		return fit, nil
	}
	if err := os.MkdirAll(fit.Dir, 0o777); err != nil {
		return Fit{}, err
	}
	log, err := os.Create(filepath.Join(fit.Dir, "log.txt"))
	if err != nil {
		return Fit{}, err
	}
	fit.Resumed = false
	fit.Fitted, err = b.pool.Fit(ctx, job, fit.Dir, log)
	if err := errors.Join(err, log.Close()); err != nil {
		return Fit{}, err
	}
	text, err := json.Marshal(fit.Fitted)
	if err != nil {
		return Fit{}, err
	}
	return fit, renameio.WriteFile(filepath.Join(fit.Dir, resultName), text, 0o644, renameio.WithTempDir(fit.Dir))
}

// WantFold asks for the examples of both parts of a fold.
func (b *Bench) WantFold(r *Recipe, f Fold) { b.Want(r, slices.Concat(f.Training, f.Validation)...) }
