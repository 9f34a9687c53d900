package study

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/research/train"
)

// Errors compares scores with the targets that the model was fitted to, over all stocks of all days.
type Errors struct {
	ExplainedVariance float64 `json:"explained_variance"`
	MAE               float64 `json:"mae"`
	MSE               float64 `json:"mse"`
	LogMSE            float64 `json:"log_mse"`
	MedianError       float64 `json:"median_error"` // absolute
	R2                float64 `json:"r2"`
}

func (t *test) errorsOf(all scores) Errors {
	var predicted, actual []float64
	for i, own := range all {
		labels := t.outcomes[i].Labels
		if t.label.Class {
			labels = t.classes[i]
		}
		for s, rank := range train.Targets(t.label, labels) {
			target := float64(rank)
			if math.IsNaN(target) {
				continue
			}
			if t.chance && target > 0 {
				target = 1
			} else if t.chance {
				target = 0
			}
			predicted, actual = append(predicted, own[s]), append(actual, target)
		}
	}
	if t.chance {
		return errorsBetween(predicted, actual, math.Log1p)
	}
	// A Gaussian rank may be below −1 and so have no ln(1 + x), which its quantile always has.
	return errorsBetween(predicted, actual, func(x float64) float64 { return math.Log1p(distuv.UnitNormal.CDF(x)) })
}

func errorsBetween(predicted, actual []float64, log func(float64) float64) (e Errors) {
	n := float64(len(actual))
	gaps, sizes := make([]float64, len(actual)), make([]float64, len(actual))
	for i := range actual {
		gaps[i] = actual[i] - predicted[i]
		sizes[i] = math.Abs(gaps[i])
		logGap := log(actual[i]) - log(predicted[i])
		e.MSE, e.LogMSE = e.MSE+gaps[i]*gaps[i]/n, e.LogMSE+logGap*logGap/n
	}
	variance := stat.PopVariance(actual, nil)
	e.ExplainedVariance, e.R2 = 1-stat.PopVariance(gaps, nil)/variance, 1-e.MSE/variance
	e.MAE, e.MedianError = crosssection.Mean(sizes), crosssection.Median(sizes)
	return e
}
