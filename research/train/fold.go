// Package train fits models: it chooses the days, writes the engine's own features and labels for the trainer,
// and turns what comes back into bundles.
package train

import (
	"fmt"

	"github.com/dailyalpha/dailyalpha/market"
)

// minTrainingDays is the least that can be called training.
const minTrainingDays = 20

// Fold is the days of one fit. Each part's labels are known before the next part begins.
type Fold struct {
	Training, Validation market.Calendar
	LabelsKnownOn        market.Date // of the last validation day
	FirstDate            market.Date
}

// NewFold splits the days with bars that lie before a model's first date. Validation takes the last days whose
// labels are known by then, and training all the earlier ones that have a full window and leave a gap of the label's lag.
func NewFold(days market.Calendar, firstDate market.Date, lookback, lag, validationDays int) (Fold, error) {
	days = days.Between(0, firstDate-1)
	if need := lookback - 1 + minTrainingDays + lag + validationDays + lag; len(days) < need {
		return Fold{}, fmt.Errorf("too little history to train a model for %s: it needs %d earlier trading days and has %d; "+
			"import more, or lower train.validation_days", firstDate, need, len(days))
	}
	validationEnd := len(days) - lag
	validationStart := validationEnd - validationDays
	return Fold{
		Training:      days[lookback-1 : validationStart-lag],
		Validation:    days[validationStart:validationEnd],
		LabelsKnownOn: days[len(days)-1],
		FirstDate:     firstDate,
	}, nil
}

// sample returns every n-th day, counted back from the last one less an offset.
func sample(days market.Calendar, every, offset int) market.Calendar {
	var chosen market.Calendar
	for i, day := range days {
		if (len(days)-1-i)%every == offset {
			chosen = append(chosen, day)
		}
	}
	return chosen
}
