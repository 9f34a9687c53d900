package study

import (
	"math"

	"github.com/dailyalpha/dailyalpha/crosssection"
)

// Classes is how well scores tell the top 30% of each day's labels from the bottom 30%.
type Classes struct {
	Accuracy  float64 `json:"accuracy"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	AUC       float64 `json:"auc"` // the mean of the days'
}

// classified is one day's part of Classes.
type classified struct {
	counts [2][2]float64 // by the true class, and then the predicted one
	auc    float64
}

// classify predicts the better class for a chance above a half, or any other score above the day's median.
// Stocks whose class is NaN count only for the median. The AUC is Mann and Whitney's, a tie counting a half.
func classify(scores, classes []float64, chance bool) (c classified) {
	threshold := 0.5
	if !chance {
		threshold = crosssection.Median(scores)
	}
	ranks := make([]float64, len(scores))
	for s, score := range scores {
		ranks[s] = score + 0*classes[s]
	}
	crosssection.Rank(ranks)
	var sizes, rankSums [2]float64
	for s, class := range classes {
		if !math.IsNaN(class) {
			predicted := 0
			if scores[s] > threshold {
				predicted = 1
			}
			c.counts[int(class)][predicted]++
			sizes[int(class)]++
			rankSums[int(class)] += ranks[s]
		}
	}
	c.auc = (rankSums[1] - sizes[1]*(sizes[1]+1)/2) / (sizes[0] * sizes[1])
	return c
}

func classesOf(days []measured) Classes {
	var hits, misses, alarms, rejections float64
	aucs := make([]float64, len(days))
	for i, day := range days {
		hits, misses, alarms, rejections = hits+day.counts[1][1], misses+day.counts[1][0], alarms+day.counts[0][1], rejections+day.counts[0][0]
		aucs[i] = day.auc
	}
	return Classes{
		Accuracy: (hits + rejections) / (hits + misses + alarms + rejections), Precision: hits / (hits + alarms),
		Recall: hits / (hits + misses), F1: 2 * hits / (2*hits + misses + alarms), AUC: crosssection.Mean(aucs),
	}
}
