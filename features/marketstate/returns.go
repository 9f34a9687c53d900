package marketstate

import (
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Returns is the set market_returns: five indices' daily returns, z-scored together within the window.
type Returns struct {
	days        int
	roles       []config.Role
	description features.Description
}

// NewReturns returns the set for valid settings.
func NewReturns(settings config.MarketState) *Returns {
	r := &Returns{days: settings.Days, roles: settings.Indices()}
	r.description = describe("market_returns", r.days, r.days+1, r.roles)
	r.description.Inputs = []*dataset.Schema{dataset.IndexStates}
	return r
}

// Describe implements features.Set.
func (r *Returns) Describe() features.Description { return r.description }

// Compute implements features.Set.
func (r *Returns) Compute(p *panel.Panel, universes []features.Universe) ([]features.Values, error) {
	closes := make([]panel.Series, len(r.roles))
	for i, role := range r.roles {
		closes[i] = p.Series(role.Name)
	}
	return eachDay(p, r.description, universes, func(calendar market.Calendar) (values features.Values) {
		returns := slices.Repeat([]float64{math.NaN()}, r.days*len(r.roles))
		for i, role := range r.roles {
			if role.Name == "" {
				continue
			}
			days := published(p, calendar, role.Series)
			days = days[len(days)-r.days-1:]
			var stale market.Calendar
			for d, day := range days[1:] {
				// An older close must not stand in: that would make up a flat day and a double one.
				before, _ := closes[i].Latest(days[d], days[d])
				if level, _ := closes[i].Latest(day, day); level > 0 && before > 0 {
					returns[d*len(r.roles)+i] = level/before - 1
				} else {
					stale = append(stale, day)
				}
			}
			nameStale(&values, role, stale, r.days)
		}
		crosssection.ZScore(returns)
		values.Data = toInputs(returns)
		return values
	})
}
