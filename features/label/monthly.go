package label

import (
	"math"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/market"
)

const classShare = 0.3

func nextMonthEnd(calendar market.Calendar, day market.Date) (market.Date, bool) {
	first := day.MonthEnd() + 1
	month := calendar.Between(first, first.MonthEnd())
	if len(month) == 0 || !calendar.EndsMonth(month[len(month)-1]) {
		return 0, false
	}
	return month[len(month)-1], true
}

// Classify replaces returns by 1 for the top 30%, 0 for the bottom 30% and NaN for the rest. Ties share their mean rank.
// Taking an index's return from all of them first would change no class.
func Classify(returns []float64) {
	crosssection.CentredRank(returns)
	for s, rank := range returns {
		switch {
		case rank > 0.5-classShare:
			returns[s] = 1
		case rank < classShare-0.5:
			returns[s] = 0
		default:
			returns[s] = math.NaN()
		}
	}
}
