package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// maxCandidates bounds the combinations that tuning tries, each of which is fitted once a fold.
const maxCandidates = 256

// Train says how models are fitted.
type Train struct {
	// Seeds, Every and ValidationDays replace every model's own, unless they are 0.
	Seeds          int              `yaml:"seeds"`
	Every          int              `yaml:"every"`
	ValidationDays int              `yaml:"validation_days"`
	Jobs           int              `yaml:"jobs"` // fits at a time; 0 is one a core
	Models         map[string]Model `yaml:"models"`
}

// Model says what to train under a name.
type Model struct {
	Kind     string             `yaml:"kind"`
	Features []string           `yaml:"features"`
	Label    string             `yaml:"label"`
	Params   map[string]float64 `yaml:"params"`
	Seeds    int                `yaml:"seeds"`
	// Every n-th day is used. Each seed starts on another, so together they see more of the history.
	Every int `yaml:"every"`
	// ValidationDays are the last trading days, which choose the round to keep. With 0 the last round is kept.
	ValidationDays int `yaml:"validation_days"`
	Years          int `yaml:"years"` // of training and validation together; 0 is all the history
	RefitYears     int `yaml:"refit_years"`
	// Cross-validation in TuneFolds folds chooses among the combinations of Tune, which come before Params.
	Tune      Grid `yaml:"tune"`
	TuneFolds int  `yaml:"tune_folds"`
}

// Grid lists values for parameters. One in a file takes the place of the whole built-in one.
type Grid map[string][]float64

// NewModel returns the default way to fit a kind of model on some feature sets.
func NewModel(kind string, features ...string) Model {
	return Model{Kind: kind, Features: features, Label: "return10", Seeds: 3, Every: 5, ValidationDays: 240, RefitYears: 1, TuneFolds: 12}
}

func newModel(kind string) Model { return NewModel(kind, "window30") }

// Model returns how a model is fitted, with the settings that hold for all models laid over its own.
func (t Train) Model(name string) (m Model, found bool) {
	m, found = t.Models[name]
	m.Seeds, m.Every, m.ValidationDays = cmp.Or(t.Seeds, m.Seeds), cmp.Or(t.Every, m.Every), cmp.Or(t.ValidationDays, m.ValidationDays)
	return m, found
}

func (t Train) validate() error {
	problems := []error{
		within("train.seeds", t.Seeds, 0, 100),
		within("train.every", t.Every, 0, 250),
		within("train.validation_days", t.ValidationDays, 0, 2500),
		within("train.jobs", t.Jobs, 0, 1024),
	}
	for _, name := range slices.Sorted(maps.Keys(t.Models)) {
		problems = append(problems, plain("train.models", name), t.Models[name].validate("train.models."+name))
	}
	return cmp.Or(problems...)
}

func (m Model) validate(path string) error {
	if len(m.Features) == 0 {
		return fmt.Errorf("%s.features must name at least one feature set", path)
	}
	candidates := 1
	for _, values := range m.Tune {
		candidates = min(candidates*len(values), maxCandidates+1)
	}
	if candidates == 0 || candidates > maxCandidates {
		return fmt.Errorf("%s.tune must give each parameter a value, and at most %d combinations in all", path, maxCandidates)
	}
	return cmp.Or(
		listOf(path+".features", m.Features, m.Features...),
		within(path+".seeds", m.Seeds, 1, 100),
		within(path+".every", m.Every, 1, 250),
		within(path+".validation_days", m.ValidationDays, 0, 2500),
		within(path+".years", m.Years, 0, 100),
		within(path+".refit_years", m.RefitYears, 1, 100),
		within(path+".tune_folds", m.TuneFolds, 2, 100),
	)
}
