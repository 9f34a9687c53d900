package sets

import (
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/formula/setfile"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/styles"
	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// stepsVersion changes whenever a step would give other values.
const stepsVersion = 1

func (s *formulaSet) has(kind string) bool {
	return slices.ContainsFunc(s.Steps, func(step setfile.Step) bool { return step.Kind == kind })
}

func (s *formulaSet) isNeutralised(column int) bool {
	return s.has(setfile.Neutralise) && !slices.Contains(s.NotNeutralised, s.Features[column%len(s.Features)])
}

// wantedStyles returns the styles to neutralise against. Size on its own is ln cap, which needs no style.
func (s *formulaSet) wantedStyles() []string {
	if slices.Contains(s.against, styles.Name) {
		return styles.Names
	}
	return slices.DeleteFunc(slices.Clone(s.against), func(name string) bool { return name == config.Industry || name == config.Size })
}

func (s *formulaSet) readBySteps() (schemas []*dataset.Schema) {
	if s.has(setfile.Fill) || slices.Contains(s.against, config.Industry) {
		schemas = append(schemas, dataset.Industries)
	}
	if slices.Contains(s.against, config.Size) {
		schemas = append(schemas, dataset.ShareCounts)
	}
	return schemas
}

// applySteps changes each column in place, and says what the steps lacked.
func (s *formulaSet) applySteps(columns [][]float64, p *panel.Panel, u features.Universe, exposures styles.Day) []run.Degradation {
	if len(s.Steps) == 0 {
		return nil
	}
	degraded := exposures.Degraded
	var industries []int
	if s.has(setfile.Fill) {
		var lacks []bool
		if industries, lacks = features.Industries(p, u.Date, u.Symbols); !slices.Contains(lacks, false) {
			degraded = append(degraded, run.Degradation{Reason: run.AbsentInput, Detail: "no stock has an industry, so missing values take the market's mean"})
		}
	}
	var further [][]float64
	for i, name := range exposures.Names {
		if slices.Contains(s.wantedStyles(), name) {
			further = append(further, exposures.Columns[i])
		}
	}
	neutraliser := features.NewNeutraliser(p, u, s.against, further...)
	if neutraliser.Lacking > 0 {
		detail := fmt.Sprintf("%d stocks lack the industry or size to neutralise %s against", neutraliser.Lacking, s.Name)
		degraded = append(degraded, run.Degradation{Reason: run.NoExposures, Detail: detail})
	}
	parallel.Do(len(columns), func(c int) {
		for _, step := range s.Steps {
			switch x := columns[c]; step.Kind {
			case setfile.Clip:
				crosssection.ClipMAD(x, step.MADs)
			case setfile.Fill:
				crosssection.FillByGroup(x, industries)
			case setfile.Neutralise:
				if s.isNeutralised(c) {
					neutraliser.Apply(x)
				}
			case setfile.ZScore:
				crosssection.ZScore(x)
			case setfile.Rank:
				crosssection.CentredRank(x)
			case setfile.GaussianRank:
				crosssection.GaussianRank(x)
			}
		}
	})
	return degraded
}
