package aggregate

import (
	"errors"
	"math"

	"github.com/dailyalpha/dailyalpha/crosssection"
)

// The ways in which a model's output is unusable.
var (
	ErrNotFinite = errors.New("it returned NaN or infinity")
	ErrConstant  = errors.New("it returned the same score for every stock")
)

// Mean returns each stock's mean over the seeds.
func Mean(seeds [][]float32) ([]float64, error) {
	mean := make([]float64, len(seeds[0]))
	for _, seed := range seeds {
		for s, value := range seed {
			mean[s] += float64(value)
		}
	}
	for s := range mean {
		if mean[s] /= float64(len(seeds)); math.IsNaN(mean[s]) || math.IsInf(mean[s], 0) {
			return nil, ErrNotFinite
		}
	}
	return mean, nil
}

// MergeSeeds returns the z-score of the seeds' mean, and each stock's sample deviation between the seeds'
// own z-scores, which is 0 for one seed.
func MergeSeeds(seeds [][]float32) (scores, spread []float64, err error) {
	if scores, err = Mean(seeds); err != nil {
		return nil, nil, err
	}
	if !crosssection.ZScore(scores) {
		return nil, nil, ErrConstant
	}
	standardised := make([][]float64, len(seeds))
	for i := range seeds {
		standardised[i], _ = Mean(seeds[i : i+1])
		crosssection.ZScore(standardised[i])
	}
	spread = make([]float64, len(scores))
	opinions := make([]float64, len(seeds))
	for s := range spread {
		for i := range seeds {
			opinions[i] = standardised[i][s]
		}
		_, spread[s] = crosssection.MeanDeviation(opinions)
	}
	return scores, spread, nil
}
