// Package styles gives each stock's exposure to 16 styles: a desk's own where it supplies them, else computed.
package styles

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/formula"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// Name is the name of the feature set.
const Name = "styles"

// version changes whenever the way from descriptors and supplied exposures to styles does.
const version = 1

const (
	size   = "size"
	midCap = "mid_cap"
)

// Names are the styles in the order of the set's columns. They are also the columns read from exposures.
var Names = []string{
	size, midCap, "beta", "residual_volatility", "momentum", "long_term_reversal", "liquidity", "leverage",
	"earnings_variability", "earnings_quality", "profitability", "investment_quality", "book_to_price",
	"earnings_yield", "growth", "dividend_yield",
}

// Day is the styles that exist for one universe.
type Day struct {
	Names []string
	// Columns has a z-score for each stock and each of those styles. A stock without a value has 0, the mean.
	Columns [][]float64
	// Degraded names the styles and descriptors that are left out.
	Degraded []run.Degradation
}

// Exposures returns the styles that exist for a universe, as the fields of Day.
// The panel must hold the Inputs of Set as far back as its Lookback, or as far as they go.
func Exposures(p *panel.Panel, u features.Universe) (names []string, columns [][]float64, degraded []run.Degradation, err error) {
	days, err := On(p, []features.Universe{u})
	if err != nil {
		return nil, nil, nil, err
	}
	return days[0].Names, days[0].Columns, days[0].Degraded, nil
}

// On is Exposures for many days, which share most of the work.
func On(p *panel.Panel, universes []features.Universe) ([]Day, error) {
	days, drafts := make([]Day, len(universes)), make([]draft, len(universes))
	var incomplete []features.Universe
	var places []int
	for i, u := range universes {
		if drafts[i] = supplied(p, u); len(drafts[i].columns) < len(Names) {
			incomplete, places = append(incomplete, u), append(places, i)
		}
	}
	err := descriptors().Program.Evaluate(p, incomplete, 1, func(i int, day formula.Day) error {
		drafts[places[i]].complete(day)
		day.Release()
		return nil
	})
	if err != nil {
		return nil, err
	}
	for i := range drafts {
		days[i] = drafts[i].finish()
	}
	return days, nil
}

// draft is one day's styles, not yet standardised.
type draft struct {
	columns  map[string][]float64
	degraded []run.Degradation
}

func (d *draft) degrade(reason run.Reason, format string, args ...any) {
	d.degraded = append(d.degraded, run.Degradation{Reason: reason, Detail: fmt.Sprintf(format, args...)})
}

func (d *draft) finish() (day Day) {
	var absent []string
	for _, name := range Names {
		column := d.columns[name]
		if column == nil {
			absent = append(absent, name)
			continue
		}
		crosssection.ZScore(column)
		crosssection.FillNaN(column, 0)
		day.Names, day.Columns = append(day.Names, name), append(day.Columns, column)
	}
	if absent != nil {
		d.degrade(run.AbsentInput, "styles left out: %s", strings.Join(absent, ", "))
	}
	day.Degraded = d.degraded
	return day
}

// Set is the 16 styles as a feature set. A style that is left out is all zeros, and named.
type Set struct{}

var description = sync.OnceValue(func() features.Description {
	program := descriptors().Program
	return features.Description{
		Name: Name, Fingerprint: fmt.Sprintf("%s/%d-%s", Name, version, program.Digest),
		Shape: []int{len(Names)}, Columns: Names, Lookback: program.Lookback, Required: 1,
		Inputs: append(slices.Clone(program.Inputs), dataset.Exposures),
	}
})

// Describe implements features.Set.
func (Set) Describe() features.Description { return description() }

// Compute implements features.Set.
func (Set) Compute(p *panel.Panel, universes []features.Universe) ([]features.Values, error) {
	days, err := On(p, universes)
	if err != nil {
		return nil, err
	}
	values := make([]features.Values, len(days))
	for i, day := range days {
		values[i] = features.Values{Data: make([]float32, len(universes[i].Symbols)*len(Names)), Degraded: day.Degraded}
		for k, name := range day.Names {
			c := slices.Index(Names, name)
			for s, value := range day.Columns[k] {
				values[i].Data[s*len(Names)+c] = float32(value)
			}
		}
	}
	return values, nil
}
