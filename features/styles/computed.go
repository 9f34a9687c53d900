package styles

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features/formula"
	"github.com/dailyalpha/dailyalpha/features/formula/setfile"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// descriptorMADs is where a descriptor is clipped, so that a few wild ratios do not become the whole style.
const descriptorMADs = 5

//go:embed descriptors.yaml
var descriptorsFile []byte

var descriptors = sync.OnceValue(func() *setfile.Definition { return setfile.BuiltIn("descriptors.yaml", descriptorsFile) })

// complete computes the styles that were not supplied.
func (d *draft) complete(day formula.Day) {
	d.degraded = append(d.degraded, day.Degraded...)
	parts := map[string][][]float64{}
	var unusable, lacks []string
	for c, name := range descriptors().Features {
		style, _, _ := strings.Cut(name, "__")
		switch column := day.Columns[c]; {
		case d.columns[style] != nil:
		case len(day.Lacks[c]) > 0 || !crosssection.HasValue(column):
			unusable, lacks = append(unusable, name), append(lacks, day.Lacks[c]...)
		default:
			if style != size { // a logarithm has no wild values, and the largest stocks are what size is about
				crosssection.ClipMAD(column, descriptorMADs)
			}
			crosssection.ZScore(column)
			parts[style] = append(parts[style], column)
		}
	}
	for style, columns := range parts {
		d.columns[style] = meanOf(columns)
	}
	if d.columns[midCap] == nil && d.columns[size] != nil {
		d.columns[midCap] = cubeBeyond(d.columns[size])
	}
	if unusable != nil {
		slices.Sort(lacks)
		d.degrade(run.AbsentInput, "style descriptors without values: %s; they lack %s",
			strings.Join(unusable, ", "), strings.Join(orHistory(slices.Compact(lacks)), ", "))
	}
}

func orHistory(lacks []string) []string {
	if len(lacks) == 0 {
		return []string{"history"}
	}
	return lacks
}

// meanOf averages, for each stock, the columns in which it has a value.
func meanOf(columns [][]float64) []float64 {
	means, own := make([]float64, len(columns[0])), make([]float64, len(columns))
	for s := range means {
		for c, column := range columns {
			own[c] = column[s]
		}
		means[s] = crosssection.Mean(own)
	}
	return means
}

// cubeBeyond returns the cube of the standardised sizes, made orthogonal to them.
func cubeBeyond(sizes []float64) []float64 {
	sizes = slices.Clone(sizes)
	crosssection.ZScore(sizes)
	crosssection.FillNaN(sizes, 0)
	cubes := make([]float64, len(sizes))
	for s, value := range sizes {
		cubes[s] = value * value * value
	}
	crosssection.Neutralise(cubes, make([]int, len(cubes)), sizes)
	return cubes
}
