// Package features defines the universe and what every feature set offers.
package features

import (
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// Set is a model input. Live scoring, batch scoring and training all get it from here.
type Set interface {
	Describe() Description
	// Compute returns the features of each universe on its own date.
	Compute(p *panel.Panel, universes []Universe) ([]Values, error)
}

// Preparer is a set that can do part of a day's work before that day's bars come.
type Preparer interface {
	Prepare(p *panel.Panel, day market.Date)
}

// MinuteReader is a set that reads the minute bars of so many trading days, in steps of so many minutes.
type MinuteReader interface {
	MinuteHistory() (days, step int)
}

// Description is what a caller needs to know about a set before it computes it.
type Description struct {
	Name string
	// Fingerprint changes whenever the values would, so that a model is never fed other features than it learnt.
	Fingerprint string
	Shape       []int    // for one stock
	Columns     []string // a name for each value of the flattened shape
	// PerDay says that there is one row for the whole day, and not one for each stock.
	PerDay bool
	// DayByDay says that days share none of the work, so nothing is gained by computing several at once.
	DayByDay bool
	// Lookback is how many trading days it may read, the scored one included. With fewer than Required it fails.
	Lookback, Required int
	// Inputs are all the datasets that it reads.
	Inputs []*dataset.Schema
}

// Values are one day's features: a row for each stock of the universe, flattened.
type Values struct {
	Data     []float32
	Degraded []run.Degradation
}

// ComputeOne returns a set's features for one day.
func ComputeOne(set Set, p *panel.Panel, universe Universe) (Values, error) {
	values, err := set.Compute(p, []Universe{universe})
	if err != nil {
		return Values{}, err
	}
	return values[0], nil
}

// DaysAtATime returns how many days to compute in one call, where they share work, without taking much memory.
func DaysAtATime(set Set, stocks int) int {
	const values = 32 << 20
	if set.Describe().DayByDay {
		return 1
	}
	return max(1, values/(stocks*len(set.Describe().Columns)))
}
