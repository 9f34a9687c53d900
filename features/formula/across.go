package formula

import (
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features/formula/vector"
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

func spreadMean(x []float64) { vector.Fill(x, crosssection.Mean(x)) }
