// Package drift measures how far a day's inputs and raw scores are from those that a model was validated on.
//
// Most inputs are ranked or z-scored across the day, so their means and deviations cannot move. What can is the shape
// of a column, seen in its median and quartiles, and how the columns move together.
package drift

import (
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
)

// The statistics of a column.
const (
	median      = "median"
	width       = "width"       // between the quartiles
	correlation = "correlation" // of ranks, with the next sampled column
)

const (
	sampledColumns = 16
	// leastDeviation, in a column's own scale, keeps a statistic that never moved from making rounding look like drift.
	leastDeviation = 0.02
)

// Sketch has one day's statistics, each for evenly spaced columns.
type Sketch map[string][]float64

// OfInput sketches an input's values. An input for the whole day has days for rows, where others have stocks.
func OfInput(input bundle.Input, values []float32) Sketch {
	if input.PerDay && len(input.Shape) == 1 {
		return sketch(values, 1)
	} else if input.PerDay {
		return sketch(values, input.Width()/input.Shape[0])
	}
	return sketch(values, input.Width())
}

// OfScores sketches the seeds' raw scores, each seed as a column.
func OfScores(seeds [][]float32) Sketch {
	var values []float32
	for s := range seeds[0] {
		for _, seed := range seeds {
			values = append(values, seed[s])
		}
	}
	return sketch(values, len(seeds))
}

func sketch(values []float32, columns int) Sketch {
	s, count := Sketch{}, min(columns, sampledColumns)
	var previous []float64
	for i := range count {
		column := make([]float64, len(values)/columns)
		for row := range column {
			column[row] = float64(values[row*columns+i*columns/count])
		}
		low, middle, high := quartiles(column)
		s[median], s[width] = append(s[median], middle), append(s[width], high-low)
		if previous != nil {
			s[correlation] = append(s[correlation], crosssection.Spearman(previous, column))
		}
		previous = column
	}
	crosssection.FillNaN(s[correlation], 0) // a constant column moves with nothing
	return s
}

// quartiles passes over what is not finite, and gives zeros if that is everything.
func quartiles(column []float64) (low, middle, high float64) {
	sorted := slices.DeleteFunc(slices.Clone(column), func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
	if len(sorted) == 0 {
		return 0, 0, 0
	}
	slices.Sort(sorted)
	return sorted[len(sorted)/4], sorted[len(sorted)/2], sorted[len(sorted)*3/4]
}

// UsualOf sums up the sketches of several days.
func UsualOf(days []Sketch) bundle.Usual {
	over := func(statistic string, column int) (mean, deviation float64) {
		values := make([]float64, len(days))
		for d, day := range days {
			values[d] = day[statistic][column]
		}
		return crosssection.MeanDeviation(values)
	}
	usual := bundle.Usual{}
	for statistic, columns := range days[0] {
		var r bundle.Range
		for column := range columns {
			mean, deviation := over(statistic, column)
			scale, _ := over(width, column)
			if statistic == correlation || scale == 0 {
				scale = 1
			}
			r.Mean, r.Deviation = append(r.Mean, float32(mean)), append(r.Deviation, float32(max(deviation, leastDeviation*scale)))
		}
		usual[statistic] = r
	}
	return usual
}

// From returns how many usual deviations a day is from the usual: the root mean square over the columns, for the
// statistic that is furthest. An ordinary day gives about 1. ok is false if usual does not describe such a sketch.
func (s Sketch) From(usual bundle.Usual) (distance float64, ok bool) {
	for statistic, values := range s {
		r := usual[statistic]
		if len(r.Mean) != len(values) || len(r.Deviation) != len(values) || slices.Min(r.Deviation) <= 0 {
			return 0, false
		}
		var squares float64
		for i, value := range values {
			z := (value - float64(r.Mean[i])) / float64(r.Deviation[i])
			squares += z * z
		}
		distance = max(distance, math.Sqrt(squares/float64(len(values))))
	}
	return distance, true
}
