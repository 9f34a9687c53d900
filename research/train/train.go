package train

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/trainer"
)

// Trainer fits models on a workspace's history.
type Trainer struct {
	service.Setup
	Progress io.Writer

	history *service.History
	mu      sync.Mutex // guards Progress
}

// Request says what to train. Zero values mean every model, all history, and the day after it ends.
type Request struct {
	Models    []string
	From      market.Date // no earlier bars are used
	FirstDate market.Date // the first date that the new versions may score
}

// fit is one model on its way to a bundle.
type fit struct {
	manifest bundle.Manifest
	material *material
	dir      string
	finished atomic.Int32
}

// Run trains the models, and installs each as soon as its last seed is done.
func (t *Trainer) Run(ctx context.Context, request Request) error {
	fits, materials, err := t.plan(ctx, request)
	if err != nil {
		return err
	}
	if _, err := trainer.Python(); err != nil {
		return err
	}
	dir, err := t.Workspace.TempDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // the workspace purges what is left
	for _, m := range materials {
		t.say("%s: training on %s to %s, validating on %s to %s", m.set.Describe().Name,
			m.fold.Training[0], last(m.fold.Training), m.fold.Validation[0], last(m.fold.Validation))
		if err := t.prepare(ctx, m, dir); err != nil {
			return err
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(t.Settings.Train.Jobs, runtime.GOMAXPROCS(0)))
	for _, f := range fits {
		f.dir = filepath.Join(dir, f.manifest.Model)
		for seed := range f.manifest.Seeds {
			group.Go(func() error { return t.fitSeed(ctx, f, seed) })
		}
	}
	return group.Wait()
}

// plan checks all that it can before any slow work starts.
func (t *Trainer) plan(ctx context.Context, request Request) (fits []*fit, materials []*material, err error) {
	known := slices.Sorted(maps.Keys(t.Settings.Train.Models))
	if len(request.Models) == 0 {
		request.Models = known
	}
	days, firstDate, err := t.tradingDays(ctx, request)
	if err != nil {
		return nil, nil, err
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(request.Models))) {
		model, defined := t.Settings.Train.Models[name]
		if !defined {
			return nil, nil, fmt.Errorf("train.models has no %q; it has %s", name, strings.Join(known, ", "))
		}
		m, params, err := resolve(name, model, t.SetNamed)
		if err != nil {
			return nil, nil, err
		}
		if m.fold, err = NewFold(days, firstDate, max(1, m.set.Describe().Required), m.label.Lag(), t.Settings.Train.ValidationDays); err != nil {
			return nil, nil, err
		}
		i := slices.IndexFunc(materials, func(other *material) bool { return other.set == m.set && other.label == m.label })
		if i < 0 {
			i, materials = len(materials), append(materials, m)
		}
		fits = append(fits, &fit{material: materials[i], manifest: t.manifest(name, model.Kind, params, m)})
	}
	return fits, materials, nil
}

// Check reports the first model whose kind, parameters, features or label are unknown.
func Check(settings config.Train, setNamed func(string) (features.Set, error)) error {
	for _, name := range slices.Sorted(maps.Keys(settings.Models)) {
		if _, _, err := resolve(name, settings.Models[name], setNamed); err != nil {
			return err
		}
	}
	return nil
}

func resolve(name string, model config.Model, setNamed func(string) (features.Set, error)) (*material, map[string]float64, error) {
	params, paramsErr := trainer.Resolve(model.Kind, model.Params)
	set, setErr := setNamed(model.Features)
	target, labelErr := label.Named(model.Label)
	if err := cmp.Or(paramsErr, setErr, labelErr); err != nil {
		return nil, nil, fmt.Errorf("train.models.%s: %w", name, err)
	}
	switch input := set.Describe(); {
	case input.PerDay:
		return nil, nil, fmt.Errorf("train.models.%s: %s is the same for every stock, so it cannot rank them", name, input.Name)
	case len(input.Shape) != 2 && strings.HasSuffix(model.Kind, "gru"):
		return nil, nil, fmt.Errorf("train.models.%s: %s reads a sequence of days, and %s is flat", name, model.Kind, input.Name)
	}
	return &material{set: set, label: target}, params, nil
}

func (t *Trainer) tradingDays(ctx context.Context, request Request) (days market.Calendar, firstDate market.Date, err error) {
	if t.history, err = service.LoadHistory(t.Workspace); err != nil {
		return nil, 0, err
	}
	firstDate = cmp.Or(request.FirstDate, market.MaxDate)
	err = t.history.Walk(ctx, request.From, firstDate-1, service.Reach{Back: 1}, func(month market.Calendar) error {
		days = append(days, month...)
		return nil
	})
	if request.FirstDate == 0 && len(days) > 0 {
		firstDate = t.history.Panel.Calendar().NextOpen(last(days))
	}
	return days, firstDate, err
}

func (t *Trainer) manifest(name, kind string, params map[string]float64, m *material) bundle.Manifest {
	set := m.set.Describe()
	return bundle.Manifest{
		Model: name, Kind: kind, Label: m.label.Name, FirstDate: m.fold.FirstDate,
		Inputs: []bundle.Input{{Name: set.Name, FeatureSet: set.Name, Fingerprint: set.Fingerprint, Shape: set.Shape}},
		Seeds:  make([]bundle.Seed, t.Settings.Train.Seeds),
		Training: bundle.Training{
			From: m.fold.Training[0], To: last(m.fold.Training),
			ValidationFrom: m.fold.Validation[0], ValidationTo: last(m.fold.Validation),
			LabelsKnownOn: m.fold.LabelsKnownOn, Every: t.Settings.Train.Every, Params: params,
		},
	}
}

func (t *Trainer) fitSeed(ctx context.Context, f *fit, seed int) error {
	m, turn := &f.manifest, seed%len(f.material.training)
	if err := cmp.Or(ctx.Err(), os.MkdirAll(f.dir, 0o777)); err != nil {
		return err
	}
	// One thread a fit gives the same bundle however many cores there are, and keeps them busier than one wide fit.
	fitted, err := trainer.Fit(ctx, trainer.Job{
		Kind: m.Kind, Seed: seed, Params: m.Training.Params, Inputs: m.Inputs, Out: f.dir, Threads: 1,
		Train: f.material.training[turn].path, Validation: f.material.validation[turn].path,
	}, io.Discard)
	if err != nil {
		return fmt.Errorf("model %s: %w", m.Model, err)
	}
	m.Seeds[seed] = fitted
	t.say("%s seed %d: validation RankIC %.2f%%", m.Model, seed, 100*fitted.ValidationRankIC)
	if int(f.finished.Add(1)) < len(m.Seeds) {
		return nil
	}
	if err := bundle.Write(f.dir, *m); err != nil {
		return err
	}
	if _, err := t.AddBundle(f.dir); err != nil {
		return err
	}
	t.say("%s: added the version valid from %s", m.Model, m.FirstDate)
	return nil
}

func (t *Trainer) say(format string, args ...any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	_, _ = fmt.Fprintf(t.Progress, format+"\n", args...)
}

func last(days market.Calendar) market.Date { return days[len(days)-1] }
