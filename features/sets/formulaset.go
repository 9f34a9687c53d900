package sets

import (
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/formula"
	"github.com/dailyalpha/dailyalpha/features/formula/setfile"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/styles"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// formulaSet is a set written in the formula language.
type formulaSet struct {
	*setfile.Definition
	description features.Description
	against     []string // what its neutralise step, if any, regresses on
}

func newFormulaSet(d *setfile.Definition) *formulaSet {
	s := &formulaSet{Definition: d}
	described := features.Description{
		Name: d.Name, Shape: []int{len(d.Features)}, Columns: d.Features,
		Lookback: d.Program.Lookback, Required: d.Required, Inputs: slices.Clone(d.Program.Inputs),
	}
	if d.Days > 0 {
		described.Shape, described.Columns = []int{d.Days, len(d.Features)}, nil
		for ago := d.Days - 1; ago >= 0; ago-- {
			for _, name := range d.Features {
				described.Columns = append(described.Columns, fmt.Sprintf("%s_%d", name, ago))
			}
		}
	}
	meaning := fmt.Append(nil, d.Program.Digest, described.Shape, stepsVersion, d.Steps)
	for c := range d.Features {
		meaning = fmt.Append(meaning, s.isNeutralised(c))
	}
	for _, step := range d.Steps {
		s.against = append(s.against, step.Against...)
	}
	read := s.readBySteps()
	if len(s.wantedStyles()) > 0 {
		exposures := styles.Set{}.Describe()
		described.Lookback, read = max(described.Lookback, exposures.Lookback), append(read, exposures.Inputs...)
		meaning = append(meaning, exposures.Fingerprint...)
	}
	described.Inputs = slices.DeleteFunc(slices.Clone(dataset.All), func(schema *dataset.Schema) bool {
		return !slices.Contains(described.Inputs, schema) && !slices.Contains(read, schema)
	})
	described.Fingerprint = fmt.Sprintf("formulas/%016x", xxh3.Hash(meaning))
	s.description = described
	return s
}

// Describe implements features.Set.
func (s *formulaSet) Describe() features.Description { return s.description }

// Prepare implements features.Preparer.
func (s *formulaSet) Prepare(p *panel.Panel, day market.Date) { s.Program.Prepare(p, day) }

// Compute implements features.Set.
func (s *formulaSet) Compute(p *panel.Panel, universes []features.Universe) ([]features.Values, error) {
	exposures := make([]styles.Day, len(universes))
	if len(s.wantedStyles()) > 0 {
		var err error
		if exposures, err = styles.On(p, universes); err != nil {
			return nil, err
		}
	}
	values := make([]features.Values, len(universes))
	evaluate := s.Program.Evaluate
	if len(s.Steps) == 0 {
		evaluate = s.Program.EvaluateRows
	}
	err := evaluate(p, universes, s.Required, func(i int, day formula.Day) error {
		degraded := slices.Concat(day.Degraded, s.Program.Absences(day))
		degraded = append(degraded, s.applySteps(day.Columns, p, universes[i], exposures[i])...)
		values[i] = features.Values{Data: day.Rows(), Degraded: degraded}
		day.Release()
		return nil
	})
	if err != nil {
		return nil, err
	}
	return values, nil
}
