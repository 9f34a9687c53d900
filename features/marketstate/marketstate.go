// Package marketstate is the feature sets that describe the whole market on a day: index returns and indicators.
package marketstate

import (
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// describe names the columns, oldest day first. reach is how many days a series reads if it has no lag,
// and more holds whatever else decides the values.
func describe(name string, days, reach int, roles []config.Role, more ...any) features.Description {
	d := features.Description{
		Name: name, Shape: []int{days, len(roles)}, PerDay: true,
		Fingerprint: fmt.Sprintf("%s/1/%016x", name, xxh3.HashString(fmt.Sprint(days, roles, more))),
	}
	for _, role := range roles {
		d.Required = max(d.Required, reach+max(role.Lag, 1)) // a preview lags every series
	}
	d.Lookback = d.Required
	for ago := days - 1; ago >= 0; ago-- {
		for _, role := range roles {
			d.Columns = append(d.Columns, fmt.Sprintf("%s_%d", role.Key, ago))
		}
	}
	return d
}

// eachDay computes one row a universe, from the trading days that the description allows.
func eachDay(p *panel.Panel, d features.Description, universes []features.Universe, row func(market.Calendar) features.Values) ([]features.Values, error) {
	values := make([]features.Values, len(universes))
	for i, u := range universes {
		if _, err := p.Days(u.Date, d.Required); err != nil {
			return nil, err
		}
		values[i] = row(p.Calendar().UpTo(u.Date, d.Lookback))
	}
	return values, nil
}

// published returns those of the days whose values are known on the last of them. A preview comes before the
// close, so it never has the day's own, even when it is recomputed later.
func published(p *panel.Panel, days market.Calendar, series config.Series) market.Calendar {
	lag := series.Lag
	if p.IsPreview(days[len(days)-1]) {
		lag = max(lag, 1)
	}
	return days[:len(days)-lag]
}

// nameStale adds a degradation if a series entered as its mean on any of the days.
func nameStale(values *features.Values, role config.Role, stale market.Calendar, days int) {
	if len(stale) > 0 {
		values.Degraded = append(values.Degraded, run.Degradation{Reason: run.StaleSeries, Detail: fmt.Sprintf(
			"%s has no usable value on %d of %d days, last on %s", role.Name, len(stale), days, stale[len(stale)-1])})
	}
}

// toInputs turns z-scores into model inputs, in which a missing one is the mean.
func toInputs(scores []float64) []float32 {
	data := make([]float32, len(scores))
	for i, score := range scores {
		if input := float32(score); input-input == 0 { // neither NaN nor infinite
			data[i] = input
		}
	}
	return data
}
