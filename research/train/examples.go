package train

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/trainer"
)

// Examples keeps the engine's features and labels on disk for the trainer, a file for each set or label and day.
// A file is named by a hash of all that decides it, so models and folds share it, and one that exists is never stale.
type Examples struct {
	Dir      string
	History  *service.History
	Universe config.Universe
	Watcher

	sets   map[features.Set]files
	labels map[label.Label]files
}

// files holds the days that are wanted. A day's path stays empty if the history cannot give it.
type files map[market.Date]string

// Want asks for all that a model needs on some days.
func (e *Examples) Want(r *Recipe, days ...market.Date) {
	for _, set := range r.Sets {
		e.sets = want(e.sets, set, days)
	}
	e.labels = want(e.labels, r.Label, days)
}

func want[K comparable](wanted map[K]files, key K, days market.Calendar) map[K]files {
	if wanted == nil {
		wanted = map[K]files{}
	}
	if wanted[key] == nil {
		wanted[key] = files{}
	}
	for _, day := range days {
		wanted[key][day] = ""
	}
	return wanted
}

// Prepare writes the wanted files that do not exist yet. Days that cross a gap in the history are left out, and counted.
func (e *Examples) Prepare(ctx context.Context) error {
	done, total := 0, 0
	for _, days := range slices.Concat(slices.Collect(maps.Values(e.sets)), slices.Collect(maps.Values(e.labels))) {
		total += len(days)
	}
	step := func() {
		done++
		e.progress("preparing examples", done, total)
	}
	for set, days := range e.sets {
		if err := e.prepareSet(ctx, set, days, step); err != nil {
			return err
		}
	}
	for of, days := range e.labels {
		if err := e.prepareLabel(ctx, of, days, step); err != nil {
			return err
		}
	}
	return nil
}

func (e *Examples) prepareSet(ctx context.Context, set features.Set, days files, step func()) error {
	d := set.Describe()
	source := func(u features.Universe) (uint64, error) {
		return engine.SourceOf(e.History.Panel, u.Date, xxh3.HashStringSeed(d.Fingerprint, u.Digest), set)
	}
	return e.fill(d.Name, days, step, source, func(sweep *service.Sweep, write writer) error {
		return sweep.Features(ctx, set, 0, func(u features.Universe, values features.Values) error {
			return write(u.Date, values.Data, len(d.Columns))
		})
	})
}

func (e *Examples) prepareLabel(ctx context.Context, of label.Label, days files, step func()) error {
	source := func(u features.Universe) (uint64, error) { return of.Digest(e.History.Panel, u.Date) ^ u.Digest, nil }
	return e.fill(of.Name, days, step, source, func(sweep *service.Sweep, write writer) error {
		return sweep.Labels(ctx, of, func(u features.Universe, labels []float64) error {
			return write(u.Date, Targets(of, labels), 1)
		})
	})
}

// Targets turns a day's labels into what models are fitted to: the class, or else the Gaussian rank. NaN stays NaN.
func Targets(of label.Label, labels []float64) []float32 {
	if labels = slices.Clone(labels); !of.Class {
		crosssection.GaussianRank(labels)
	}
	targets := make([]float32, len(labels))
	for s, value := range labels {
		targets[s] = float32(value)
	}
	return targets
}

type writer func(day market.Date, values []float32, width int) error

// fill has compute sweep the days whose files are lacking.
func (e *Examples) fill(name string, days files, step func(), source func(features.Universe) (uint64, error),
	compute func(*service.Sweep, writer) error,
) error {
	dir, dates := filepath.Join(e.Dir, name), slices.Sorted(maps.Keys(days))
	if err := os.MkdirAll(dir, 0o777); err != nil || len(dates) == 0 {
		return err
	}
	lacking := files{}
	sweep := &service.Sweep{History: e.History, Universe: e.Universe, From: dates[0], To: last(dates)}
	sweep.Wanted = func(day market.Date) bool {
		if _, wanted := days[day]; !wanted {
			return false
		}
		step()
		u, err := features.UniverseOn(e.History.Panel, day, e.Universe)
		if err != nil {
			return true // so that the sweep meets the same error, and counts it
		}
		hash, _ := source(u) // likewise
		lacking[day] = filepath.Join(dir, fmt.Sprintf("%s-%016x.arrow", day, hash))
		if _, err := os.Stat(lacking[day]); errors.Is(err, os.ErrNotExist) {
			return true
		}
		days[day] = lacking[day]
		return false
	}
	err := compute(sweep, func(day market.Date, values []float32, width int) error {
		days[day] = lacking[day]
		return trainer.WriteRows(days[day], values, width)
	})
	for _, caveat := range sweep.Caveats() {
		e.Sayf("%s: %s", name, caveat)
	}
	return err
}

// Files returns the files of those of some days that have all of a model's inputs and its label.
func (e *Examples) Files(r *Recipe, days market.Calendar) (whole []trainer.Day) {
	for _, day := range days {
		example := trainer.Day{Date: day, Target: e.labels[r.Label][day]}
		for _, set := range r.Sets {
			example.Inputs = append(example.Inputs, e.sets[set][day])
		}
		if example.Target != "" && !slices.Contains(example.Inputs, "") {
			whole = append(whole, example)
		}
	}
	return whole
}
