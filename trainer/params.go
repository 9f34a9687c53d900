package trainer

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// param is a setting of one kind of model, with its default and its inclusive range.
type param struct {
	fallback, least, most float64
	whole                 bool
}

func count(fallback, least, most float64) param  { return param{fallback, least, most, true} }
func number(fallback, least, most float64) param { return param{fallback, least, most, false} }

func networkParams(layers, hidden, rate float64) map[string]param {
	return map[string]param{
		"layers":       count(layers, 1, 16),
		"hidden":       count(hidden, 1, 4096),
		"epochs":       count(8, 1, 10_000),
		"patience":     count(10, 1, 10_000),
		"rate":         number(rate, 1e-7, 1),
		"weight_decay": number(0.01, 0, 10),
		"dropout":      number(0, 0, 0.9),
		"anneal":       count(0, 0, 1),
		"stocks":       count(0, 0, 1e6),
	}
}

func rankerParams(layers, hidden, rate float64) map[string]param {
	return with(networkParams(layers, hidden, rate), map[string]param{"top_weight": number(0, 0, 10)})
}

func vaeParams(more map[string]param) map[string]param {
	return with(networkParams(1, 64, 1e-3), more, map[string]param{
		"epochs":     count(100, 1, 10_000),
		"patience":   count(20, 1, 10_000),
		"dropout":    number(0.1, 0, 0.9),
		"factors":    count(8, 1, 256),
		"portfolios": count(16, 1, 1024),
		"prototypes": count(16, 1, 256),
		"ranking":    number(2, 0, 1000),
		"divergence": number(0.1, 0, 1000),
	})
}

func with(params map[string]param, more ...map[string]param) map[string]param {
	for _, each := range more {
		maps.Copy(params, each)
	}
	return params
}

// kinds is the only home of the defaults: Python is always handed every parameter.
var kinds = map[string]map[string]param{
	"mlp":             rankerParams(3, 128, 1e-3),
	"gru":             rankerParams(1, 32, 3e-3),
	"agru":            rankerParams(1, 32, 3e-3),
	"vae":             vaeParams(nil),
	"vae_market":      vaeParams(map[string]param{"states": count(16, 1, 256), "state_width": count(32, 1, 1024)}),
	"vae_adversarial": vaeParams(map[string]param{"states": count(16, 1, 256), "state_width": count(32, 1, 1024)}),
	"vae_regimes":     vaeParams(map[string]param{"regime_steps": count(100, 1, 1e6)}),
	"gbdt": {
		"trees":        count(600, 1, 20_000),
		"patience":     count(40, 1, 20_000),
		"leaves":       count(63, 2, 512),
		"min_leaf":     count(512, 1, 1e7),
		"bins":         count(63, 2, 1023),
		"rate":         number(0.05, 1e-7, 1),
		"column_share": number(0.3, 0.001, 1),
		"row_share":    number(0.7, 0.001, 1),
		"l2":           number(0, 0, 1e9),
	},
	"logistic": {
		"epochs": count(5, 1, 10_000),
		"rate":   number(0.01, 1e-7, 1),
		"l2":     number(0.01, 0, 1),
	},
	"xgboost": {
		"trees":        count(100, 1, 20_000),
		"depth":        count(3, 1, 12),
		"min_leaf":     count(50, 1, 1e7),
		"bins":         count(64, 2, 1024),
		"rate":         number(0.1, 1e-7, 1),
		"column_share": number(0.5, 0.001, 1),
		"row_share":    number(0.8, 0.001, 1),
		"l2":           number(1, 0, 1e9),
	},
	"forest": {
		"trees":        count(100, 1, 2000),
		"depth":        count(8, 1, 12),
		"min_leaf":     count(50, 1, 1e7),
		"column_share": number(0.12, 0.001, 1),
		"tree_rows":    count(8000, 2, 1e9),
	},
	"dense": with(networkParams(2, 32, 3e-3), map[string]param{"dropout": number(0.2, 0, 0.9)}),
}

// GivesChance reports whether a kind's score is the chance that the target is above 0, as it is for the better class
// and for the better half of any other label.
func GivesChance(kind string, labelIsClass bool) bool {
	switch kind {
	case "logistic", "xgboost", "dense":
		return true
	case "forest", "gbdt": // which predict the target's mean
		return labelIsClass
	}
	return false
}

// Kinds returns the kinds of model that Fit knows, sorted.
func Kinds() []string { return slices.Sorted(maps.Keys(kinds)) }

// Resolve returns a copy of params with every default filled in: what a manifest should record.
// It refuses an unknown kind, or a parameter that is unknown or out of range.
func Resolve(kind string, params map[string]float64) (map[string]float64, error) {
	known, ok := kinds[kind]
	if !ok {
		return nil, fmt.Errorf("unknown kind of model %q; choose one of %s", kind, strings.Join(Kinds(), ", "))
	}
	resolved := make(map[string]float64, len(known))
	for name, p := range known {
		resolved[name] = p.fallback
	}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		p, ok := known[name]
		value := params[name]
		switch {
		case !ok:
			return nil, fmt.Errorf("%s has no parameter %q; choose from %s",
				kind, name, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		case math.IsNaN(value) || value < p.least || value > p.most:
			return nil, fmt.Errorf("%s parameter %s is %v; give a value from %v to %v", kind, name, value, p.least, p.most)
		case p.whole && value != math.Trunc(value):
			return nil, fmt.Errorf("%s parameter %s is %v; give a whole number", kind, name, value)
		}
		resolved[name] = value
	}
	return resolved, nil
}
