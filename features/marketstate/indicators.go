package marketstate

import (
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// Indicators is the set market_indicators: six series, each z-scored over its history as published on the day.
// For VIX and SKEW that is a bounded number of days, since option_quotes is never loaded whole.
type Indicators struct {
	settings    config.MarketState
	description features.Description
}

// NewIndicators returns the set for valid settings.
func NewIndicators(settings config.MarketState) *Indicators {
	d := describe("market_indicators", settings.Days, settings.Days+settings.StaleAfter, settings.Indicators(), settings.StaleAfter, settings.Options)
	d.Inputs = []*dataset.Schema{dataset.IndexStates}
	if settings.VIX.Name != "" || settings.Skew.Name != "" {
		d.Lookback = max(d.Lookback, settings.Options.History+max(1, settings.VIX.Lag, settings.Skew.Lag))
		d.Inputs = append(d.Inputs, dataset.OptionQuotes)
	}
	return &Indicators{settings: settings, description: d}
}

// Describe implements features.Set.
func (s *Indicators) Describe() features.Description { return s.description }

// Compute implements features.Set.
func (s *Indicators) Compute(p *panel.Panel, universes []features.Universe) ([]features.Values, error) {
	roles, options := s.settings.Indicators(), newOptionIndices(p, s.settings.Options)
	given := make([]panel.Series, len(roles))
	for i, role := range roles {
		given[i] = p.Series(role.Name)
	}
	return eachDay(p, s.description, universes, func(calendar market.Calendar) (values features.Values) {
		scores := make([]float64, s.settings.Days*len(roles))
		var withoutRate market.Date
		for i, role := range roles {
			if role.Name == "" {
				continue
			}
			days := published(p, calendar, role.Series)
			last := days[len(days)-1]
			history := given[i].Between(0, last)
			if pick := fromOptions[role.Key]; pick != nil {
				var noRate market.Date
				history, noRate = options.complete(history, days.UpTo(last, s.settings.Options.History), pick)
				withoutRate = max(withoutRate, noRate)
			}
			window, stale := s.standardise(history, days)
			for d, score := range window {
				scores[d*len(roles)+i] = score
			}
			nameStale(&values, role, stale, len(window))
		}
		if withoutRate != 0 {
			values.Degraded = append(values.Degraded, run.Degradation{Reason: run.AbsentInput, Detail: fmt.Sprintf(
				"%s has no recent rate that is a fraction, last on %s, so VIX and SKEW assume no interest", s.settings.Options.Rate, withoutRate)})
		}
		values.Data = toInputs(scores)
		return values
	})
}

// standardise returns the z-score within a history of the latest value on each day of the window that ends the
// given days, and the days on which that was too old and is 0.
func (s *Indicators) standardise(history panel.Series, days market.Calendar) (scores []float64, stale market.Calendar) {
	history.Values = slices.Clone(history.Values)
	crosssection.ZScore(history.Values)
	for d := len(days) - s.settings.Days; d < len(days); d++ {
		score, fresh := history.Latest(days[d-s.settings.StaleAfter], days[d])
		if scores = append(scores, score); !fresh {
			stale = append(stale, days[d])
		}
	}
	return scores, stale
}
