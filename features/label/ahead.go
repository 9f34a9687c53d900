package label

import (
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// Ahead computes the labels of many days and horizons from one window of prices. They equal Label.Compute's to rounding.
// It may be used from many goroutines.
type Ahead struct {
	Degraded []run.Degradation
	panel    *panel.Panel
	symbols  []market.Symbol
	days     market.Calendar // none if bars are missing among them
	prices   []panel.Adjusted
}

// NewAhead gathers the prices from the first universe's date until lag trading days after the last's, or until the bars end.
func NewAhead(p *panel.Panel, universes []features.Universe, lag int) *Ahead {
	a := &Ahead{panel: p}
	for _, u := range universes {
		if entered := panel.AbsentFrom(a.symbols, u.Symbols); len(entered) > 0 {
			a.symbols = append(a.symbols, entered...)
			slices.Sort(a.symbols)
		}
	}
	end := universes[len(universes)-1].Date
	for _, day := range p.Calendar().After(end, lag) {
		if len(p.Bars(day).Symbols) == 0 {
			break
		}
		end = day
	}
	// Where it fails, Compute meets the same fault on just the days that it touches.
	if w, err := p.Window(end, len(p.Calendar().Between(universes[0].Date, end)), a.symbols); err == nil {
		a.days, a.prices, a.Degraded = w.Days, w.All(), w.Degraded
	}
	return a
}

// Compute returns a label of one of the universes.
func (a *Ahead) Compute(l Label, u features.Universe) ([]float64, error) {
	if l != l.Raw() || l.Monthly || len(a.days.After(u.Date, l.Lag())) < l.Lag() {
		return l.Compute(a.panel, u)
	}
	entry := len(a.days.Between(0, u.Date))
	labels, s := make([]float64, len(u.Symbols)), 0
	for i, symbol := range u.Symbols {
		panel.Seek(a.symbols, &s, symbol)
		if labels[i] = math.NaN(); canBuy(&a.prices[entry], s) {
			labels[i] = a.prices[entry+l.Horizon].VWAP[s]/a.prices[entry].VWAP[s] - 1
		}
	}
	return labels, nil
}

// canBuy reports whether a stock trades on a day, and is not sealed at limit-up.
func canBuy(day *panel.Adjusted, s int) bool {
	high := day.High[s]
	return day.Volume[s] != 0 && (high != day.Low[s] || high <= day.PreClose[s])
}
