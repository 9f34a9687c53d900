package train

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/inference/catalog"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/service"
)

// Request says what to train. Without dates it is what is due on the trading day after the history.
type Request struct {
	// Without Models or Signals: every signal's models, those that the settings add, and those trained before.
	Models, Signals []string
	// From and To are the dates that the versions of a walk are to score. To is by default the day after the history.
	From, To  market.Date
	FirstDate market.Date // one version, valid from this date
	Since     market.Date // no earlier day is an example
	// Fold and Seed, from 0, choose one version of each model's walk and one seed of it. nil is all.
	Fold, Seed *int
	Keep       bool // leave the examples and fits on disk for the next run
}

// version is one bundle to be made.
type version struct {
	*Recipe
	Fold
	tuning Tuning
	seeds  []int // to be fitted by this run
}

// plan checks all that it can before any slow work starts, and asks for the examples.
func (b *Bench) plan(request Request) (versions []version, err error) {
	if request.FirstDate != 0 && request.From != 0 || request.To != 0 && request.From == 0 {
		return nil, errors.New("give --first-date for one version, or --from, with or without --to, for a walk")
	}
	installed, err := catalog.Read(b.Workspace.ModelsDir())
	if err != nil {
		return nil, err
	}
	names, err := b.chosenModels(request, installed)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		r, err := NewRecipe(b.Settings.Train, name, b.SetNamed)
		if err != nil {
			return nil, err
		}
		for _, date := range only(b.firstDates(r, request, installed), request.Fold) {
			v, err := b.planVersion(r, date, request.Seed)
			if err != nil {
				return nil, err
			}
			if len(v.seeds) > 0 {
				versions = append(versions, v)
			}
		}
	}
	if len(versions) == 0 && (request.From != 0 || request.Fold != nil || request.Seed != nil) {
		return nil, fmt.Errorf("no model has such a date, fold or seed; folds and seeds count from 0, and the history ends before %s", b.Next)
	}
	return versions, nil
}

func (b *Bench) planVersion(r *Recipe, firstDate market.Date, seed *int) (v version, err error) {
	v.Recipe = r
	for seed := range r.Seeds {
		v.seeds = append(v.seeds, seed)
	}
	if v.Fold, err = b.Fold(r, firstDate); err != nil {
		return v, err
	}
	// All seeds' examples, as their names tell whether other runs have finished the other seeds.
	for _, seed := range v.seeds {
		b.WantFold(r, b.Sample(v.Fold, r, seed))
	}
	v.seeds = only(v.seeds, seed)
	v.tuning, err = b.PlanTuning(r, v.Fold)
	return v, err
}

// only returns the element at an index if there is one, or all of them for nil.
func only[S ~[]T, T any](all S, index *int) S {
	switch {
	case index == nil:
		return all
	case *index < 0 || *index >= len(all):
		return nil
	}
	return all[*index : *index+1]
}

func (b *Bench) chosenModels(request Request, installed *catalog.Catalog) ([]string, error) {
	names, signals := slices.Clone(request.Models), request.Signals
	if len(names)+len(signals) == 0 {
		signals = slices.Collect(maps.Keys(b.Settings.Signals))
		for name := range b.Settings.Train.Models {
			if _, trained := latestOwn(installed, name, market.MaxDate); trained || !config.IsBuiltInModel(name) {
				names = append(names, name)
			}
		}
	}
	for _, name := range signals {
		signal, defined := b.Settings.Signals[name]
		if !defined {
			return nil, fmt.Errorf("there is no signal %q; there are %s", name, strings.Join(slices.Sorted(maps.Keys(b.Settings.Signals)), ", "))
		}
		for _, model := range signal.Models {
			if _, ours := b.Settings.Train.Models[model]; ours { // others were added as finished files
				names = append(names, model)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names))), nil
}

func (b *Bench) firstDates(r *Recipe, request Request, installed *catalog.Catalog) market.Calendar {
	switch {
	case request.FirstDate != 0:
		return market.Calendar{request.FirstDate}
	case request.From != 0:
		return b.FirstDates(request.From, min(cmp.Or(request.To, b.Next), b.Next), r.RefitYears)
	}
	if current, found := latestOwn(installed, r.Name, b.Next); found && b.Next < newYear(current.FirstDate, r.RefitYears) && r.isCurrent(current) {
		b.Sayf("%s: the version valid from %s serves until %s", r.Name, current.FirstDate, newYear(current.FirstDate, r.RefitYears)-1)
		return nil
	}
	return market.Calendar{b.Next}
}

// latestOwn returns the workspace's own version that scores a date.
func latestOwn(installed *catalog.Catalog, model string, date market.Date) (v catalog.Version, found bool) {
	if versions := installed.For(model, date); len(versions) > 0 && !versions[0].Starter {
		return versions[0], true
	}
	return v, false
}

// isCurrent reports whether a version was made as the recipe would make it now. One from a user's own file always is.
func (r *Recipe) isCurrent(v catalog.Version) bool {
	b, err := v.Open()
	if err != nil || b.Kind == service.OwnKind {
		return err == nil
	}
	has := func(inputs []bundle.Input, in bundle.Input) bool {
		return slices.ContainsFunc(inputs, func(other bundle.Input) bool { return other.Name == in.Name && other.Fingerprint == in.Fingerprint })
	}
	return b.Kind == r.Kind && b.Label == r.Label.Name && len(b.Seeds) == r.Seeds &&
		slices.ContainsFunc(r.candidates(), func(params map[string]float64) bool { return maps.Equal(params, b.Training.Params) }) &&
		!slices.ContainsFunc(b.Inputs, func(in bundle.Input) bool { return !has(r.Inputs, in) }) &&
		// An input of the whole day may have served only to train it.
		!slices.ContainsFunc(r.Inputs, func(in bundle.Input) bool { return !in.PerDay && !has(b.Inputs, in) })
}
