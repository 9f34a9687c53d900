package train

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/trainer"
)

// Recipe is a model's settings, with their names looked up and their defaults filled in.
type Recipe struct {
	config.Model
	Name   string
	Label  label.Label
	Sets   []features.Set
	Inputs []bundle.Input // one for each set
}

// NewRecipe checks all that can be checked of a model without data or Python.
func NewRecipe(settings config.Train, name string, setNamed func(string) (features.Set, error)) (*Recipe, error) {
	model, defined := settings.Model(name)
	if !defined {
		return nil, fmt.Errorf("train.models has no %q; it has %s", name, strings.Join(slices.Sorted(maps.Keys(settings.Models)), ", "))
	}
	r := &Recipe{Model: model, Name: name}
	if err := r.resolve(setNamed); err != nil {
		return nil, fmt.Errorf("train.models.%s: %w", name, err)
	}
	return r, nil
}

// Check reports the first model whose kind, parameters, features or label are unknown or do not go together.
func Check(settings config.Train, setNamed func(string) (features.Set, error)) error {
	for _, name := range slices.Sorted(maps.Keys(settings.Models)) {
		if _, err := NewRecipe(settings, name, setNamed); err != nil {
			return err
		}
	}
	return nil
}

func (r *Recipe) resolve(setNamed func(string) (features.Set, error)) (err error) {
	if r.Params, err = trainer.Resolve(r.Kind, r.Params); err != nil {
		return err
	}
	for _, candidate := range r.candidates() {
		if _, err := trainer.Resolve(r.Kind, candidate); err != nil {
			return fmt.Errorf("tune: %w", err)
		}
	}
	for _, name := range r.Features {
		set, err := setNamed(name)
		if err != nil {
			return err
		}
		r.Sets = append(r.Sets, set)
		r.Inputs = append(r.Inputs, bundle.InputOf(set))
	}
	r.Label, err = label.Named(r.Model.Label)
	return cmp.Or(err, trainer.CheckInputs(r.Kind, r.Inputs))
}

// daysRequired returns how many trading days a day's features need, itself included.
func (r *Recipe) daysRequired() int {
	days := 1
	for _, set := range r.Sets {
		days = max(days, set.Describe().Required)
	}
	return days
}

// candidates returns the parameters with each combination of the tuned values, in a fixed order.
func (r *Recipe) candidates() []map[string]float64 {
	candidates := []map[string]float64{r.Params}
	for _, name := range slices.Sorted(maps.Keys(r.Tune)) {
		var extended []map[string]float64
		for _, params := range candidates {
			for _, value := range r.Tune[name] {
				extended = append(extended, maps.Clone(params))
				extended[len(extended)-1][name] = value
			}
		}
		candidates = extended
	}
	return candidates
}
