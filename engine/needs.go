package engine

import (
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/styles"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// BaseInputs are the datasets that any final reads, whatever its models.
var BaseInputs = []*dataset.Schema{
	dataset.Calendar, dataset.Securities, dataset.Names, dataset.Industries, dataset.ShareCounts,
	dataset.DailyBars, dataset.DailyStatus, dataset.EndOfDay,
}

// Needs is what a panel must hold for some signals to be scored.
type Needs struct {
	Lookback int               // in trading days, the scored one included
	Inputs   []*dataset.Schema // beyond BaseInputs
	// MinuteDays is Lookback for minute bars, which are wanted in steps of MinuteStep.
	MinuteDays, MinuteStep int
	Sets                   []features.Set
}

// NeedsOfSet returns what one feature set reads.
func NeedsOfSet(set features.Set) Needs {
	var needs Needs
	needs.add(set)
	return needs
}

// NeedsOf returns what the signals may read, given the versions that may score them.
func NeedsOf(signals []Signal, versions []*Version) Needs {
	// Coverage looks at the day before, and a preview for each stock's last bar.
	needs, ics := Needs{Lookback: carriedDays + 1}, 0
	for _, version := range versions {
		for _, set := range version.sets {
			needs.add(set)
		}
	}
	for _, signal := range signals {
		if slices.Contains(signal.Neutralise, config.Styles) {
			needs.add(styles.Set{})
		}
		if signal.weighsByIC() {
			// A final's oldest IC lies ICWindow + Lag − 1 days back, and a preview's one more.
			ics = max(ics, signal.ICWindow+signal.label.Lag())
		}
	}
	if needs.Lookback += ics; needs.MinuteDays > 0 {
		needs.MinuteDays += ics
	}
	return needs
}

func (n *Needs) add(set features.Set) {
	if slices.Contains(n.Sets, set) {
		return
	}
	n.Sets, n.Lookback = append(n.Sets, set), max(n.Lookback, set.Describe().Lookback)
	if reader, reads := set.(features.MinuteReader); reads {
		days, step := reader.MinuteHistory()
		n.MinuteDays, n.MinuteStep = max(n.MinuteDays, days), max(n.MinuteStep, step)
	}
	for _, input := range set.Describe().Inputs {
		if !slices.Contains(BaseInputs, input) && !slices.Contains(n.Inputs, input) {
			n.Inputs = append(n.Inputs, input)
		}
	}
}

// daysOf returns how many trading days of a dataset may be read.
func (n Needs) daysOf(input *dataset.Schema) int {
	if input == dataset.MinuteBars {
		return n.MinuteDays
	}
	return n.Lookback
}
