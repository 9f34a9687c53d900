// Package label computes what models learn to predict, and says when each value becomes known.
package label

import (
	"fmt"
	"math"
	"strings"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// Label is the adjusted return from the VWAP of the next trading day to the VWAP Horizon days after that.
type Label struct {
	Name    string
	Horizon int
	// Neutral takes the return's residual on industry and size, z-scored.
	Neutral bool
	// SizeNeutral takes its residual on size alone, which needs nothing but bars.
	SizeNeutral bool
	// Monthly exists only at month ends, and runs from that close to the next month's last. Horizon is then its usual length.
	Monthly bool
	// Class is 1 for the top 30% of the returns and 0 for the bottom 30%. The rest have none.
	Class bool
}

// The labels that settings and flags can name.
var (
	Return5             = Label{Name: "return5", Horizon: 5, Neutral: true}
	Return10            = Label{Name: "return10", Horizon: 10}
	Return10SizeNeutral = Label{Name: "return10_size_neutral", Horizon: 10, SizeNeutral: true}
	Return20            = Label{Name: "return20", Horizon: 20, Neutral: true}
	MonthReturn         = Label{Name: "month_return", Horizon: 20, Monthly: true}
	MonthClass          = Label{Name: "month_class", Horizon: 20, Monthly: true, Class: true}
)

// Named returns the label of that name.
func Named(name string) (Label, error) {
	var names []string
	for _, l := range []Label{Return5, Return10, Return10SizeNeutral, Return20, MonthReturn, MonthClass} {
		if names = append(names, l.Name); l.Name == name {
			return l, nil
		}
	}
	return Label{}, fmt.Errorf("there is no label %q; the labels are %s", name, strings.Join(names, ", "))
}

// Raw returns the plain return that the label is made from, which is what a portfolio earns.
func (l Label) Raw() Label {
	if l.against() != nil || l.Class {
		return Label{Name: l.Name + "_raw", Horizon: l.Horizon, Monthly: l.Monthly}
	}
	return l
}

// against returns what the return is made neutral to.
func (l Label) against() []string {
	switch {
	case l.Neutral:
		return []string{config.Industry, config.Size}
	case l.SizeNeutral:
		return []string{config.Size}
	}
	return nil
}

// Lag returns how many trading days after its date the label becomes known, at the most.
func (l Label) Lag() int {
	if l.Monthly {
		return market.LongestMonth
	}
	return l.Horizon + 1
}

// ExistsOn reports whether a trading day has the label at all.
func (l Label) ExistsOn(calendar market.Calendar, day market.Date) bool {
	return !l.Monthly || calendar.EndsMonth(day)
}

// KnownOn returns the day at whose close the label of a date is known. ok is false if the calendar ends before.
func (l Label) KnownOn(calendar market.Calendar, day market.Date) (known market.Date, ok bool) {
	if l.Monthly {
		return nextMonthEnd(calendar, day)
	}
	if after := calendar.After(day, l.Lag()); len(after) == l.Lag() {
		return after[len(after)-1], true
	}
	return 0, false
}

// Digest hashes the data that decides the labels of a day's universe.
func (l Label) Digest(p *panel.Panel, day market.Date) uint64 {
	digest := p.Digest(dataset.DailyBars, p.Calendar().After(day-1, l.Lag()+1))
	if l.against() != nil {
		digest += p.Digest(dataset.Industries, market.Calendar{day}) + 3*p.Digest(dataset.ShareCounts, market.Calendar{day})
	}
	return digest
}

// Compute returns the label of each stock of the universe. It is NaN for one that cannot be bought on the next day,
// because it does not trade or is sealed at limit-up. One that does not trade at the end exits at its last close.
func (l Label) Compute(p *panel.Panel, u features.Universe) ([]float64, error) {
	labels, err := l.returns(p, u)
	switch {
	case err != nil:
		return nil, err
	case l.against() != nil:
		features.Neutralise(labels, p, u, l.against())
		crosssection.ZScore(labels)
	case l.Class:
		Classify(labels)
	}
	return labels, nil
}

// Shortfalls says how many stocks a neutral label could not be made neutral for.
func (l Label) Shortfalls(p *panel.Panel, u features.Universe) []run.Degradation {
	lacking := features.NewNeutraliser(p, u, l.against()).Lacking
	if lacking == 0 {
		return nil
	}
	return []run.Degradation{{Reason: run.NoExposures, Detail: fmt.Sprintf("on %s, %d of %d stocks lack the %s that %s is to be neutral to",
		u.Date, lacking, len(u.Symbols), strings.Join(l.against(), " or "), l.Name)}}
}

func (l Label) returns(p *panel.Panel, u features.Universe) ([]float64, error) {
	labels := make([]float64, len(u.Symbols))
	for s := range labels {
		labels[s] = math.NaN()
	}
	if !l.ExistsOn(p.Calendar(), u.Date) {
		return labels, nil
	}
	end, ok := l.KnownOn(p.Calendar(), u.Date)
	if !ok {
		return nil, panel.Incomplete("the label of %s needs %d later trading days", u.Date, l.Lag())
	}
	// The window starts on the label's own date, so that a day missing just after it is noticed.
	last := len(p.Calendar().Between(u.Date+1, end))
	w, err := p.Window(end, last+1, u.Symbols)
	if err != nil {
		return nil, err
	}
	entry, exit := w.On(1), w.On(last)
	bought, sold := entry.VWAP, exit.VWAP
	if l.Monthly {
		bought, sold = w.On(0).Close, exit.Close
	}
	for s := range labels {
		if canBuy(&entry, s) {
			labels[s] = sold[s]/bought[s] - 1
		}
	}
	return labels, nil
}
