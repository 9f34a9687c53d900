package setfile

import (
	"math"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/dailyalpha/dailyalpha/config"
)

// The cross-sectional steps.
const (
	Clip         = "clip"
	Fill         = "fill"
	Neutralise   = "neutralise"
	ZScore       = "zscore"
	Rank         = "rank"
	GaussianRank = "gaussian_rank"
)

var stepKinds = []string{Clip, Fill, Neutralise, ZScore, Rank, GaussianRank}

const defaultMADs = 5

// Step is applied to each column across the day's universe.
type Step struct {
	Kind    string
	MADs    float64  // for Clip
	Against []string // for Neutralise
}

func (f *file) steps(node *yaml.Node, rules Rules) (steps []Step, err error) {
	for _, item := range items(node) {
		written := entry{key: item}
		if item.Kind == yaml.MappingNode {
			if len(item.Content) != 2 {
				return nil, f.refuse(item, "steps must be a list, such as [clip: 3, fill, zscore]")
			}
			written = entry{item.Content[0], resolve(item.Content[1])}
		}
		step, err := f.step(written, rules)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(steps, func(earlier Step) bool { return earlier.Kind == step.Kind }) {
			return nil, f.refuse(item, "%s is given twice", step.Kind)
		}
		steps = append(steps, step)
	}
	return steps, nil
}

func (f *file) step(written entry, rules Rules) (step Step, err error) {
	step.Kind = written.key.Value
	switch plain := isEmpty(written.value); {
	case !slices.Contains(stepKinds, step.Kind):
		return step, f.unknown(written.key, "steps", stepKinds)
	case step.Kind == Clip && plain:
		step.MADs = defaultMADs
	case step.Kind == Clip:
		if step.MADs, err = strconv.ParseFloat(written.value.Value, 64); err != nil || !(step.MADs > 0) || math.IsInf(step.MADs, 0) {
			return step, f.refuse(written.value, "clip takes a number of MADs above 0")
		}
	case step.Kind == Neutralise && plain:
		step.Against = []string{config.Industry, config.Size}
	case step.Kind == Neutralise && len(items(written.value)) == 0:
		return step, f.refuse(written.value, "neutralise needs something to regress on, such as [industry, size]")
	case step.Kind == Neutralise:
		step.Against, err = f.choices(written.value, Neutralise, rules.Exposures)
	case !plain:
		return step, f.refuse(written.value, "%s takes no value", step.Kind)
	}
	return step, err
}
