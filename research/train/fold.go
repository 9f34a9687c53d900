package train

import (
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/market"
)

// minTrainingDays is the shortest stretch that can be called training.
const minTrainingDays = 20

// Timeline is the trading days that training may use.
type Timeline struct {
	Days market.Calendar
	Next market.Date // the trading day after them
}

// calendar has the next day too, which tells whether the last one ended a month.
func (t Timeline) calendar() market.Calendar { return append(slices.Clip(t.Days), t.Next) }

// onOrAfter returns the first trading day from a date on, as far as they are known.
func (t Timeline) onOrAfter(date market.Date) market.Date { return t.calendar().NextOpen(date - 1) }

// KnownBefore returns those of some days that have a label which is known before a date.
func (t Timeline) KnownBefore(days market.Calendar, of label.Label, date market.Date) market.Calendar {
	calendar := t.calendar()
	return slices.DeleteFunc(slices.Clone(days), func(day market.Date) bool {
		known, ok := of.KnownOn(calendar, day)
		return !ok || known >= min(date, t.Next) || !of.ExistsOn(calendar, day)
	})
}

// FirstDates returns when each version becomes valid in a walk from one date to another:
// on the first of them, and then on the first trading day of every so many years.
func (t Timeline) FirstDates(from, to market.Date, refitYears int) (dates market.Calendar) {
	for date := t.onOrAfter(from); date <= to; date = t.onOrAfter(newYear(date, refitYears)) {
		dates = append(dates, date)
	}
	return dates
}

// newYear returns the first of January, so many years after a date's year.
func newYear(date market.Date, years int) market.Date {
	return market.NewDate(date.UTC().Year()+years, 1, 1)
}

// Fold is the days of one fit. Each part's labels are known before the next part begins.
type Fold struct {
	Training, Validation market.Calendar
	LabelsKnownOn        market.Date // of the last day of either
	FirstDate            market.Date
}

// Fold splits the days whose labels are known before a version's first date. Validation takes the last ones,
// and training the earlier ones that lie within the model's years and have a full window.
func (t Timeline) Fold(r *Recipe, firstDate market.Date) (Fold, error) {
	days := t.Days[min(len(t.Days), r.daysRequired()-1):]
	if r.Years > 0 {
		// From the last day before them, whose label is the first of those years.
		year, month, _ := min(firstDate, t.Next).UTC().Date()
		if before := days.UpTo(market.NewDate(year-r.Years, month, 1)-1, 1); len(before) == 1 {
			days = days.Between(before[0], market.MaxDate)
		}
	}
	f := Fold{Training: t.KnownBefore(days, r.Label, firstDate), FirstDate: firstDate}
	if len(f.Training) > 0 {
		f.LabelsKnownOn, _ = r.Label.KnownOn(t.calendar(), last(f.Training))
		if r.ValidationDays > 0 {
			f.Validation = f.Training.Between(t.Days.UpTo(last(f.Training), r.ValidationDays)[0], market.MaxDate)
			f.Training = t.KnownBefore(f.Training, r.Label, f.Validation[0])
		}
	}
	if len(f.Training) == 0 || len(t.Days.Between(f.Training[0], last(f.Training))) < minTrainingDays {
		need := r.daysRequired() - 1 + minTrainingDays + r.Label.Lag()
		advice := "import more"
		if r.ValidationDays > 0 {
			need, advice = need+r.ValidationDays+r.Label.Lag(), "import more, or lower train.validation_days"
		}
		return Fold{}, fmt.Errorf("too little history to train %s for %s: it needs %d earlier trading days and has %d; %s",
			r.Name, firstDate, need, len(t.Days.Between(0, firstDate-1)), advice)
	}
	return f, nil
}

// CrossValidation cuts days into blocks of whole months, one more than there are folds. Each fold validates on a block,
// and trains on the days whose labels are known before it.
func (t Timeline) CrossValidation(days market.Calendar, of label.Label, folds int) ([]Fold, error) {
	var months market.Calendar
	for _, day := range days {
		months = append(months, day.MonthStart())
	}
	months = append(slices.Compact(months), market.MaxDate)
	split := make([]Fold, folds)
	for i := range split {
		start, end := months[(i+1)*(len(months)-1)/(folds+1)], months[(i+2)*(len(months)-1)/(folds+1)]
		if split[i].Validation = days.Between(start, end-1); len(split[i].Validation) > 0 {
			split[i].Training = t.KnownBefore(days, of, split[i].Validation[0])
		}
		if len(split[i].Training) == 0 {
			return nil, fmt.Errorf("%d months are too few for cross-validation in %d folds; import more, or lower tune_folds", len(months)-1, folds)
		}
	}
	return split, nil
}

// Sample returns the part of a fold that one seed uses: every n-th trading day, with the seeds spread evenly between.
// The days are counted from the timeline's first, so that all folds of a walk share their examples.
func (t Timeline) Sample(f Fold, r *Recipe, seed int) Fold {
	if r.Label.Monthly {
		return f
	}
	turns := min(r.Seeds, r.Every)
	skipped := func(day market.Date) bool {
		index, _ := slices.BinarySearch(t.Days, day)
		return index%r.Every != seed%turns*r.Every/turns
	}
	f.Training, f.Validation = slices.DeleteFunc(slices.Clone(f.Training), skipped), slices.DeleteFunc(slices.Clone(f.Validation), skipped)
	return f
}

func last(days market.Calendar) market.Date { return days[len(days)-1] }
