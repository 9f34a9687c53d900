// Package vix computes VIX and SKEW from an option chain.
package vix

import (
	"fmt"
	"math"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

const (
	horizonDays = 30
	daysAYear   = 365
	// rateDays is for how many calendar days an interest rate holds.
	rateDays = 31
	// highestRate tells a fraction from a percentage, which would inflate every price.
	highestRate = 0.25
)

// Indices are a day's two indices.
type Indices struct {
	VIX, Skew float64
	// NoRate says that the rate's series has no recent value that is a fraction, so that there was no interest.
	NoRate bool
}

// Blend interpolates two expiries to 30 days. A near one with that long left is used alone.
func Blend(near, next Moments) Indices {
	const horizon = float64(horizonDays) / daysAYear
	variance, skewness := near.Variance, near.Skewness
	if near.Years < horizon {
		w := (next.Years - horizon) / (next.Years - near.Years)
		variance = (w*near.Years*near.Variance + (1-w)*next.Years*next.Variance) / horizon
		skewness = w*near.Skewness + (1-w)*next.Skewness
	}
	return Indices{VIX: 100 * math.Sqrt(variance), Skew: 100 - 10*skewness}
}

// FromQuotes returns the indices of one day's sorted option_quotes, with the rate of that day or the last before it.
// The error says why the chain gives none.
func FromQuotes(quotes *dataset.Table, rates panel.Series, settings config.Options) (Indices, error) {
	expiries := chainOf(quotes, settings)
	if len(expiries) == 0 {
		return Indices{}, fmt.Errorf("no option on %s has more than %d days left", settings.Underlying, settings.RollDays)
	}
	day := quotes.Date(0)
	rate, known := rates.Latest(day-rateDays, day)
	if known = known && math.Abs(rate) < highestRate; !known {
		rate = 0
	}
	needed := 2
	if expiries[0].days >= horizonDays {
		needed = 1
	}
	if len(expiries) < needed {
		return Indices{}, fmt.Errorf("the options on %s have one expiry, under %d days away; add the next", settings.Underlying, horizonDays)
	}
	var moments []Moments
	for _, e := range expiries[:needed] {
		m, ok := Expiry{Years: float64(e.days) / daysAYear, Rate: rate, Strikes: e.strikes()}.Moments()
		if !ok {
			return Indices{}, fmt.Errorf("the options on %s that expire on %s have too few prices on both sides of the forward; add the rest",
				settings.Underlying, day+market.Date(e.days))
		}
		moments = append(moments, m)
	}
	indices := Blend(moments[0], moments[needed-1])
	if !(indices.VIX > 0) {
		return Indices{}, fmt.Errorf("the options on %s imply no positive variance over %d days; check their prices", settings.Underlying, horizonDays)
	}
	indices.NoRate = !known && settings.Rate != ""
	return indices, nil
}
