package setfile

import (
	"errors"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/dailyalpha/dailyalpha/features/formula"
)

// A feature with windowMark in its name is repeated for each of the set's windows, with windowName standing for it.
const (
	windowMark = "{n}"
	windowName = "n"
)

var featureLetters = regexp.MustCompile(`^\pL[\pL\pN_]*$`)

// isFeatureName counts apart, since a pattern that counts is slow to compile, which every command would wait for.
func isFeatureName(name string) bool {
	return featureLetters.MatchString(name) && utf8.RuneCountInString(name) <= 64
}

// scope is a set's definitions with one of its windows, or with none.
type scope struct {
	window string
	names  *formula.Scope
}

// compile fills in a definition's features and program.
func (f *file) compile(d *Definition, name *yaml.Node, settings map[string]*yaml.Node) error {
	lets, letsErr := f.formulas(settings["let"], "let")
	written, writtenErr := f.formulas(settings["features"], "features")
	if err := errors.Join(letsErr, writtenErr); err != nil {
		return err
	}
	if len(written) == 0 {
		return f.refuse(name, "%s has no features; add lines of the form name: formula under features:", d.Name)
	}
	scopes, err := f.scopes(lets, settings["windows"])
	if err != nil {
		return err
	}
	var compiler formula.Compiler
	var today []formula.Output
	for _, feature := range written {
		chosen := scopes[:1]
		if strings.Contains(feature.key.Value, windowMark) {
			if chosen = scopes[1:]; len(chosen) == 0 {
				return f.refuse(feature.key, "%s needs the set's windows, such as windows: [5, 20]", windowMark)
			}
		}
		for _, s := range chosen {
			output := formula.Output{Name: strings.ReplaceAll(feature.key.Value, windowMark, s.window)}
			if err := f.addName(d, feature.key, output.Name); err != nil {
				return err
			}
			if output.Formula, err = compiler.Compile(feature.value.Value, s.names); err != nil {
				return f.explain(err, feature, lets)
			}
			today = append(today, output)
		}
	}
	// A definition that nothing uses is checked too.
	for _, let := range lets {
		if _, err := compiler.Compile(let.key.Value, scopes[len(scopes)-1].names); err != nil {
			return f.explain(err, let, lets)
		}
	}
	if d.Program = compiler.Program(repeatForDays(today, d.Days)); d.Program.Lookback > formula.MaxLookback {
		return f.refuse(name, "%s reads %d days, more than the limit of %d; shorten it", d.Name, d.Program.Lookback, formula.MaxLookback)
	}
	return nil
}

func (f *file) formulas(node *yaml.Node, what string) ([]entry, error) {
	entries, err := f.entries(node, what)
	for _, e := range entries {
		// YAML would take the first word of "!a + b" or "&a + b" for a tag or an anchor, and drop it.
		if v := e.value; v.Kind != yaml.ScalarNode || isEmpty(v) || v.Style&yaml.TaggedStyle != 0 || v.Anchor != "" {
			return nil, f.refuse(v, "%s must be followed by a formula", e.key.Value)
		}
	}
	return entries, err
}

// scopes returns the scope without a window, and then one for each.
func (f *file) scopes(lets []entry, windows *yaml.Node) ([]scope, error) {
	texts := map[string]string{}
	for _, let := range lets {
		name := let.key.Value
		if !token.IsIdentifier(name) || !isFeatureName(name) || name == windowName || name == "NaN" {
			return nil, f.refuse(let.key, "%q cannot name a definition; use letters, digits and _, and not n, NaN or a Go keyword", name)
		}
		texts[name] = let.value.Value
	}
	scopes := []scope{{names: formula.NewScope(texts)}}
	for i, item := range items(windows) {
		days, err := f.count(item, "a window", formula.MaxLookback)
		if err != nil {
			return nil, err
		}
		if i == MaxWindows {
			return nil, f.refuse(item, "there are more than the limit of %d windows", MaxWindows)
		}
		withWindow := maps.Clone(texts)
		withWindow[windowName] = strconv.Itoa(days)
		scopes = append(scopes, scope{window: withWindow[windowName], names: formula.NewScope(withWindow)})
	}
	return scopes, nil
}

func (f *file) addName(d *Definition, key *yaml.Node, name string) error {
	switch {
	case !isFeatureName(name) || name == "date" || name == "symbol":
		return f.refuse(key, "%q cannot name a feature; use letters, digits and _, starting with a letter, and not date or symbol", name)
	case slices.Contains(d.Features, name):
		return f.refuse(key, "%s is given twice", name)
	case (len(d.Features)+1)*max(1, d.Days) > MaxColumns:
		return f.refuse(key, "%s has more than the limit of %d values a stock; split it", d.Name, MaxColumns)
	}
	d.Features = append(d.Features, name)
	return nil
}

// explain places a formula's fault in the file.
func (f *file) explain(err error, culprit entry, lets []entry) error {
	fault, ok := errors.AsType[*formula.Error](err)
	if !ok {
		return f.refuse(culprit.value, "%s: %v", culprit.key.Value, err)
	}
	if i := slices.IndexFunc(lets, func(let entry) bool { return let.key.Value == fault.Definition }); i >= 0 {
		culprit = lets[i]
	}
	problem := fault.Problem
	if strings.HasPrefix(problem, windowName+" is not defined") {
		problem = windowName + " stands for a window only in a feature whose name has " + windowMark
	}
	line, column := f.locate(culprit.value, fault.Column)
	return f.refuseAt(line, column, culprit.key.Value+": "+problem)
}

func repeatForDays(today []formula.Output, days int) (outputs []formula.Output) {
	for ago := max(0, days-1); ago >= 0; ago-- {
		for _, output := range today {
			output.Ago = ago
			outputs = append(outputs, output)
		}
	}
	return outputs
}
