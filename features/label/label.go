// Package label computes what models learn to predict, and says when each value becomes known.
package label

import (
	"fmt"
	"math"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
)

// Label is the adjusted return from the VWAP of the next trading day to the VWAP Horizon days after that.
type Label struct {
	Name    string
	Horizon int
}

// Return10 is the 10-day label, vwap(t+11) / vwap(t+1) − 1.
var Return10 = Label{Name: "return10", Horizon: 10}

// Named returns the label of that name.
func Named(name string) (Label, error) {
	if name != Return10.Name {
		return Label{}, fmt.Errorf("there is no label %q; the labels are %s", name, Return10.Name)
	}
	return Return10, nil
}

// Lag returns how many trading days after its date the label becomes known.
func (l Label) Lag() int { return l.Horizon + 1 }

// KnownOn returns the day at whose close the label of a date is known. ok is false if the calendar ends before.
func (l Label) KnownOn(calendar market.Calendar, day market.Date) (known market.Date, ok bool) {
	if after := calendar.After(day, l.Lag()); len(after) == l.Lag() {
		return after[len(after)-1], true
	}
	return 0, false
}

// Compute returns the label of each stock of the universe. It is NaN for one that cannot be bought on the next day,
// because it does not trade or is sealed at limit-up. One that does not trade at the end exits at its last close.
func (l Label) Compute(p *panel.Panel, u features.Universe) ([]float64, error) {
	end, ok := l.KnownOn(p.Calendar(), u.Date)
	if !ok {
		return nil, panel.Incomplete("the label of %s needs %d later trading days", u.Date, l.Lag())
	}
	// The window starts on the label's own date, so that a day missing just after it is noticed.
	w, err := p.Window(end, l.Lag()+1, u.Symbols)
	if err != nil {
		return nil, err
	}
	const entry = 1
	labels := make([]float64, len(u.Symbols))
	for s := range labels {
		high := w.High[entry][s]
		if w.Volume[entry][s] == 0 || high == w.Low[entry][s] && high > w.PreClose[entry][s] {
			labels[s] = math.NaN()
		} else {
			labels[s] = w.VWAP[l.Lag()][s]/w.VWAP[entry][s] - 1
		}
	}
	return labels, nil
}
