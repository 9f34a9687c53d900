// Package setfile reads feature sets from YAML: a user's features.yaml, and the built-in ones.
package setfile

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/formula"
)

// Limits, past which a file is refused.
const (
	MaxBytes   = 256 << 10
	MaxSets    = 64
	MaxWindows = 16
	MaxDays    = 512    // in a sequence
	MaxColumns = 10_000 // features × days
)

// Definition is a compiled set.
type Definition struct {
	Name     string
	Features []string
	// Days is the length of a sequence, or 0 for a flat set.
	Days int
	// Program has an output for each feature; in a sequence, for each feature of each day, oldest day first.
	Program *formula.Program
	// Required is the fewest trading days of history that will do.
	Required int
	Steps    []Step
	// NotNeutralised are the features that skip that step.
	NotNeutralised []string
}

// Rules are what a file must agree with.
type Rules struct {
	Taken     []string // names that no set may have
	Exposures []string // what a set may be neutralised against
}

// Parse compiles every set in the text of a file. An error starts with the path, line and column.
func Parse(path string, text []byte, rules Rules) ([]*Definition, error) {
	definitions, err := parse(path, text, rules)
	return definitions, config.NameLookalike(err, text)
}

func parse(path string, text []byte, rules Rules) ([]*Definition, error) {
	f, root, err := open(path, text)
	if err != nil || root == nil {
		return nil, err
	}
	top, err := f.settings(root, "the file", "sets")
	if err != nil {
		return nil, err
	}
	sets, err := f.entries(top["sets"], "sets")
	if err != nil {
		return nil, err
	}
	var definitions []*Definition
	for i, set := range sets {
		switch name := set.key.Value; {
		case i == MaxSets:
			return nil, f.refuse(set.key, "there are more than the limit of %d sets", MaxSets)
		case !config.IsPlainName(name):
			return nil, f.refuse(set.key, "%q cannot name a set; use up to 40 lower-case letters, digits and _, starting with a letter", name)
		case slices.Contains(rules.Taken, name):
			return nil, f.refuse(set.key, "%s is a built-in set; choose another name", name)
		}
		d, err := f.definition(set, rules)
		if err != nil {
			return nil, err
		}
		definitions = append(definitions, d)
	}
	return definitions, nil
}

// BuiltIn compiles the one set of an embedded file. Tests compile them all, so it panics at a fault.
func BuiltIn(path string, text []byte) *Definition {
	definitions, err := Parse(path, text, Rules{})
	if err != nil {
		panic(err)
	}
	return definitions[0]
}

func (f *file) definition(set entry, rules Rules) (*Definition, error) {
	settings, err := f.settings(set.value, set.key.Value, "features", "let", "windows", "days", "steps", "not_neutralised", "min_days")
	if err != nil {
		return nil, err
	}
	d := &Definition{Name: set.key.Value}
	if d.Days, err = f.count(settings["days"], "days", MaxDays); err != nil {
		return nil, err
	}
	if err := f.compile(d, set.key, settings); err != nil {
		return nil, err
	}
	if d.Required, err = f.count(settings["min_days"], "min_days", d.Program.Lookback); err != nil {
		return nil, err
	}
	if d.Required == 0 {
		d.Required = d.Program.Lookback
	}
	if d.Steps, err = f.steps(settings["steps"], rules); err != nil {
		return nil, err
	}
	d.NotNeutralised, err = f.choices(settings["not_neutralised"], "not_neutralised", d.Features)
	return d, err
}

// choices reads a list whose items must be among the known ones.
func (f *file) choices(node *yaml.Node, what string, known []string) (chosen []string, err error) {
	for _, item := range items(node) {
		if !slices.Contains(known, item.Value) {
			return nil, f.unknown(item, what, known)
		}
		chosen = append(chosen, item.Value)
	}
	return chosen, nil
}
