package marketstate

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// softness is the width of a border between regimes: a share of the flat band, and of a logarithm of the deviation.
const softness = 0.15

// Regimes is the set market_regimes: six weights that add up to 1, from the broad index's trend and volatility.
type Regimes struct {
	config.Regimes
	broad       config.Role
	description features.Description
}

// NewRegimes returns the set for valid settings.
func NewRegimes(settings config.MarketState) *Regimes {
	r := &Regimes{Regimes: settings.Regimes, broad: settings.Indices()[0]}
	r.description = describe("market_regimes", 1, r.Days+1, []config.Role{r.broad}, r.Regimes, softness)
	r.description.Inputs, r.description.Shape, r.description.Columns = []*dataset.Schema{dataset.IndexStates}, []int{6}, nil
	for _, trend := range []string{"rising", "flat", "falling"} {
		for _, mood := range []string{"calm", "wild"} {
			r.description.Columns = append(r.description.Columns, fmt.Sprintf("%s_%s", trend, mood))
		}
	}
	return r
}

// Describe implements features.Set.
func (r *Regimes) Describe() features.Description { return r.description }

// Compute implements features.Set. A window that lacks a close gives all regimes the same weight.
func (r *Regimes) Compute(p *panel.Panel, universes []features.Universe) ([]features.Values, error) {
	closes := p.Series(r.broad.Name)
	return eachDay(p, r.description, universes, func(calendar market.Calendar) (values features.Values) {
		days := published(p, calendar, r.broad.Series)
		days = days[len(days)-r.Days-1:]
		var stale market.Calendar
		var times, levels, returns []float64
		for d, day := range days {
			level, _ := closes.Latest(day, day)
			if !(level > 0) {
				stale = append(stale, day)
			}
			if times, levels = append(times, float64(d)), append(levels, math.Log(level)); d > 0 {
				returns = append(returns, levels[d]-levels[d-1])
			}
		}
		weights := []float64{1. / 6, 1. / 6, 1. / 6, 1. / 6, 1. / 6, 1. / 6}
		if nameStale(&values, r.broad, stale, len(days)); len(stale) == 0 {
			_, slope := stat.LinearRegression(times, levels, nil, false)
			weights = r.weights(slope, stat.StdDev(returns, nil))
		}
		values.Data = toInputs(weights)
		return values
	})
}

func (r *Regimes) weights(slope, deviation float64) (weights []float64) {
	step := func(beyond float64) float64 { return 1 / (1 + math.Exp(-beyond/softness)) }
	band := r.Rising - r.Falling
	rising, falling, wild := step((slope-r.Rising)/band), step((r.Falling-slope)/band), step(math.Log(deviation/r.Wild))
	for _, trend := range []float64{rising, max(0, 1-rising-falling), falling} {
		weights = append(weights, trend*(1-wild), trend*wild)
	}
	return weights
}
