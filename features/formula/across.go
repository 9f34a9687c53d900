package formula

import (
	"math"

	"github.com/dailyalpha/dailyalpha/crosssection"
)

// crossOperator works across the stocks that traded on a day. It has one of its two functions.
type crossOperator struct {
	arity      int
	byIndustry bool
	summarise  func(args [][]float64) float64 // one value for the day, which suspended stocks get too
	transform  func(x []float64)              // a value for each stock, in place
}

var crossOperators = map[string]*crossOperator{
	"CSMean":    {arity: 1, summarise: func(args [][]float64) float64 { return crosssection.Mean(args[0]) }},
	"CSMedian":  {arity: 1, summarise: func(args [][]float64) float64 { return crosssection.Median(args[0]) }},
	"CSWMean":   {arity: 2, summarise: func(args [][]float64) float64 { return crosssection.WeightedMean(args[0], args[1]) }},
	"CSRank":    {arity: 1, transform: shareRank},
	"CSZScore":  {arity: 1, transform: zScore},
	"IndMean":   {arity: 1, byIndustry: true, transform: spreadMean},
	"IndRank":   {arity: 1, byIndustry: true, transform: shareRank},
	"IndZScore": {arity: 1, byIndustry: true, transform: zScore},
}

func shareRank(x []float64) {
	count := float64(crosssection.Rank(x))
	for i := range x {
		x[i] /= count
	}
}

func zScore(x []float64) { crosssection.ZScore(x) }

func spreadMean(x []float64) { fill(x, crosssection.Mean(x)) }

func fill(x []float64, value float64) {
	for i := range x {
		x[i] = value
	}
}

func finiteOrNaN(value float64) float64 {
	if math.IsInf(value, 0) {
		return math.NaN()
	}
	return value
}
