package evaluate

import (
	"math"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
)

// Outcome is what followed one day, kept so that many columns of scores can be measured against it without the history.
type Outcome struct {
	Date market.Date
	// Rows are the places in the universe of the stocks that are measured, and Labels their labels.
	Rows   []int
	Labels []float64

	sample   sample
	held     holding
	controls features.Neutraliser
	groups   int
}

// measuredBy returns the label to measure with. A class would hide the middle 40% of the returns, which nobody knew beforehand.
func measuredBy(of label.Label) label.Label {
	if of.Class {
		return label.MonthReturn
	}
	return of
}

// NewOutcome takes the stocks of a universe that could be bought, to be cut into so many groups.
func NewOutcome(p *panel.Panel, u features.Universe, of label.Label, groups int) (*Outcome, error) {
	labels, err := measuredBy(of).Compute(p, u)
	if err != nil {
		return nil, err
	}
	returns, err := of.Raw().Compute(p, u)
	if err != nil {
		return nil, err
	}
	o := &Outcome{Date: u.Date, held: holdingOf(of, p.Calendar(), u.Date), groups: groups}
	for row, value := range labels {
		if !math.IsNaN(value) {
			o.Rows, o.Labels = append(o.Rows, row), append(o.Labels, value)
		}
	}
	if fewest := (Options{Groups: groups}).fewest(); len(o.Rows) < fewest || !varies(o.Labels) {
		return nil, panel.Incomplete("a day needs %d stocks whose labels differ, and %s has %d with a label", fewest, u.Date, len(o.Rows))
	}
	o.sample = newSample(features.Pick(u.Symbols, o.Rows), features.Pick(labels, o.Rows), features.Pick(returns, o.Rows))
	o.controls = features.NewNeutraliser(p, u, []string{config.Industry, config.Size}).Among(o.Rows)
	return o, nil
}

// Among returns the outcome of the stocks at some ascending places of Rows, which may repeat.
func (o *Outcome) Among(places []int) *Outcome {
	part := *o
	part.Rows, part.Labels = features.Pick(o.Rows, places), features.Pick(o.Labels, places)
	part.sample, part.controls = o.sample.among(places), o.controls.Among(places)
	return &part
}

// RankIC takes a score for each of Rows. It is NaN if they are all equal.
func (o *Outcome) RankIC(scores []float64) float64 {
	return correlation(ranked(scores), o.sample.labelRanks)
}

// Measured is how one column of scores did on one day.
type Measured struct{ measure *measure }

// Measure takes a score for each of Rows.
func (o *Outcome) Measure(scores []float64) Measured {
	m := o.sample.measure(ranked(scores), o.groups)
	m.regress(scores, o.sample.returns, o.controls)
	return Measured{m}
}

// Summarise returns the statistics of a measure for each of some ascending days. As in Run, days of equal scores are passed over.
func Summarise(of label.Label, days []*Outcome, measured []Measured) Stats {
	e := &evaluation{label: of}
	for i, o := range days {
		e.days = append(e.days, &day{date: o.Date, held: o.held, whole: measured[i].measure})
	}
	return e.track(func(d *day) *measure { return d.whole }).stats()
}
