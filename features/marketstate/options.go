package marketstate

import (
	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/vix"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// fromOptions has, by their roles' keys, the indicators that can be computed.
var fromOptions = map[string]func(vix.Indices) float64{
	"vix":  func(i vix.Indices) float64 { return i.VIX },
	"skew": func(i vix.Indices) float64 { return i.Skew },
}

// optionIndices computes each day's VIX and SKEW at most once.
type optionIndices struct {
	panel          *panel.Panel
	settings       config.Options
	rates, standIn panel.Series
	known          map[market.Date]*vix.Indices
}

func newOptionIndices(p *panel.Panel, settings config.Options) optionIndices {
	return optionIndices{p, settings, p.Series(settings.Rate), p.Series(settings.StandIn), map[market.Date]*vix.Indices{}}
}

// on returns nil for a day that has none, which then shows as a gap in the series.
func (o optionIndices) on(day market.Date) *vix.Indices {
	if known, found := o.known[day]; found {
		return known
	}
	indices, err := vix.FromQuotes(o.panel.Day(dataset.OptionQuotes, day), o.rates, o.settings)
	ok := err == nil
	if !ok && day < o.settings.Since {
		indices, ok = vix.Realised(o.standIn, day)
	}
	if o.known[day] = nil; ok {
		o.known[day] = &indices
	}
	return o.known[day]
}

// complete returns a series over the days, with the vendor's value where there is one and else the computed one,
// and the last day on which that lacked an interest rate.
func (o optionIndices) complete(vendor panel.Series, days market.Calendar, pick func(vix.Indices) float64) (s panel.Series, noRate market.Date) {
	for _, day := range days {
		value, given := vendor.Latest(day, day)
		if !given {
			indices := o.on(day)
			if indices == nil {
				continue
			}
			if value = pick(*indices); indices.NoRate {
				noRate = day
			}
		}
		s.Dates, s.Values = append(s.Dates, day), append(s.Values, value)
	}
	return s, noRate
}
