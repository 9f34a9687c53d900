package study

import (
	"math/rand/v2"
	"slices"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/research/evaluate"
)

// test is what scores are measured against.
type test struct {
	label    label.Label
	chance   bool // the scores are chances of the better class
	overlap  int  // how many of the next test days share a part of a day's returns
	outcomes []*evaluate.Outcome
	classes  [][]float64 // beside each outcome's labels: 1, 0 or NaN
}

func (t *test) add(o *evaluate.Outcome) {
	classes := slices.Clone(o.Labels)
	label.Classify(classes)
	t.outcomes, t.classes = append(t.outcomes, o), append(t.classes, classes)
}

// measured is one day's result.
type measured struct {
	evaluate.Measured
	classified
}

func (t *test) measure(all scores) []measured {
	days := make([]measured, len(all))
	for i, own := range all {
		days[i] = measured{t.outcomes[i].Measure(own), classify(own, t.classes[i], t.chance)}
	}
	return days
}

func (t *test) figures(days []measured) Figures {
	ranking := make([]evaluate.Measured, len(days))
	for i, day := range days {
		ranking[i] = day.Measured
	}
	stats, classes := evaluate.Summarise(t.label, t.outcomes, ranking), classesOf(days)
	return Figures{
		Accuracy: classes.Accuracy, AUC: classes.AUC, MeanAbsT: stats.Regression.MeanAbsT, T: stats.Regression.T,
		FactorReturn: stats.Regression.FactorReturn, RankIC: stats.RankIC, ICIR: stats.ICIR,
		TopExcess: stats.Excess.Annual, LongShort: stats.LongShort.Annual, Sharpe: stats.LongShort.Sharpe, Drawdown: stats.LongShort.MaxDrawdown,
	}
}

// resampleStocks draws each day's stocks with replacement. They keep their scores and their classes.
func (t *test) resampleStocks(all scores, random *rand.Rand) Figures {
	days := make([]measured, len(all))
	for i, own := range all {
		places := resample(random, len(own))
		own = features.Pick(own, places)
		days[i] = measured{t.outcomes[i].Among(places).Measure(own), classify(own, features.Pick(t.classes[i], places), t.chance)}
	}
	return t.figures(days)
}

// resampleDates draws as many days as there are, with replacement. Days whose returns overlap move together,
// so they are drawn in runs, which wrap around the end.
func (t *test) resampleDates(days []measured, random *rand.Rand) Figures {
	run, at := max(1, min(1+3*t.overlap, len(days)/4)), 0
	drawn := make([]measured, len(days))
	for i := range drawn {
		if at++; i%run == 0 {
			at = random.IntN(len(days))
		}
		drawn[i] = days[at%len(days)]
	}
	return t.figures(drawn)
}
