package formula

import (
	"math"

	"github.com/dailyalpha/dailyalpha/features/formula/rolling"
	"github.com/dailyalpha/dailyalpha/features/formula/vector"
)

// negligibleWeight is where EMA's window ends, relative to today's weight: well below what a float32 can show.
const negligibleWeight = 1e-8

// parameter is what a moving operator takes after its window.
type parameter int

const (
	noParameter parameter = iota
	quantile
	halfLife // may be left out, for equal weights
)

type movingOperator struct {
	of        func(*rolling.Window) float64
	series    int // how many it takes, if more than one
	upTo      int // the most, if that can vary
	timed     bool
	sorts     bool
	parameter parameter
}

var movingOperators = map[string]movingOperator{
	"Count": {of: rolling.Count}, "Sum": {of: rolling.Sum}, "Mean": {of: rolling.Mean},
	"Var": {of: rolling.Var}, "Std": {of: rolling.Std}, "Mad": {of: rolling.Mad},
	"Skew": {of: rolling.Skew}, "Kurt": {of: rolling.Kurt},
	"Max": {of: rolling.Max}, "Min": {of: rolling.Min},
	"IdxMax": {of: rolling.IdxMax, timed: true}, "IdxMin": {of: rolling.IdxMin, timed: true},
	"Rank":     {of: rolling.Rank, timed: true},
	"Quantile": {of: rolling.Quantile, sorts: true, parameter: quantile}, "Med": {of: rolling.Quantile, sorts: true},
	"Slope": {of: rolling.Slope, timed: true}, "Rsquare": {of: rolling.Rsquare, timed: true}, "Resi": {of: rolling.Resi, timed: true},
	"Corr": {of: rolling.Corr, series: 2}, "Cov": {of: rolling.Cov, series: 2},
	"WMA": {of: rolling.WMA, timed: true}, "EMA": {of: rolling.WeightedMean},
	"EWMean": {of: rolling.WeightedMean, parameter: halfLife}, "EWStd": {of: rolling.WeightedStd, parameter: halfLife},
	"Beta": {of: rolling.Beta, series: 2, parameter: halfLife}, "Alpha": {of: rolling.Alpha, series: 2, parameter: halfLife},
	"ResidStd": {of: rolling.ResidStd, series: 2, upTo: rolling.MaxSeries, parameter: halfLife},
}

// moving compiles a call of the form Name(series…, window[, parameter]).
func (c call) moving(op movingOperator) (*node, error) {
	series := max(1, op.series)
	for series < op.upTo && series < len(c.args) && !c.args[series].isConstant() {
		series++
	}
	least, most := series+1, series+1
	if op.parameter != noParameter {
		most++
	}
	if op.parameter == quantile {
		least++
	}
	if err := c.takes(least, most); err != nil {
		return nil, err
	}
	s := &rolling.Statistic{Of: op.of, Empty: math.NaN(), Sorts: op.sorts}
	if series <= 2 {
		s.Kernel = vector.Available.Moving[c.name]
	}
	var mark func(age float64) float64
	var err error
	if c.name == "EMA" {
		s.Length, mark, err = c.smoothing()
	} else {
		s.Length, err = c.days(series)
	}
	if err != nil {
		return nil, err
	}
	switch last := c.args[len(c.args)-1]; {
	case c.name == "Count":
		s.Empty = 0
	case c.name == "Med":
		s.Param = 0.5
	case op.timed:
		mark = rolling.Time
	case op.parameter == quantile:
		if s.Param = last.value; !last.isConstant() || !(s.Param >= 0 && s.Param <= 1) {
			return nil, c.refuseArgument(most-1, "the quantile must be a number from 0 to 1")
		}
	case op.parameter == halfLife && len(c.args) == least:
		mark = func(float64) float64 { return 1 }
	case op.parameter == halfLife:
		if !last.isConstant() || !(last.value > 0) {
			return nil, c.refuseArgument(most-1, "the half-life must be a number of days above 0")
		}
		mark = func(age float64) float64 { return math.Exp2(-age / last.value) }
	}
	n, err := c.intern(&node{args: c.args[:series], moving: s, back: s.Length - 1})
	if err == nil && n.moving == s && mark != nil {
		s.Marks = rolling.Marks(s.Length, mark)
	}
	return n, err
}

// smoothing reads EMA's second argument, a span or below 1 a smoothing factor.
func (c call) smoothing() (length int, weight func(age float64) float64, err error) {
	factor := c.args[1].value
	if !(factor > 0 && factor < 1) {
		span, err := c.days(1)
		if err != nil {
			return 0, nil, err
		}
		factor = 2 / float64(span+1)
	}
	days := max(1, math.Ceil(math.Log(negligibleWeight)/math.Log1p(-factor)))
	if days > MaxLookback {
		return 0, nil, c.refuseArgument(1, "this average would read more than the limit of %d days; make it shorter", MaxLookback)
	}
	return int(days), func(age float64) float64 { return math.Pow(1-factor, age) }, nil
}

// days reads an argument that is a window's length or a lag.
func (c call) days(i int) (int, error) {
	switch arg := c.args[i]; {
	case !arg.isConstant() || arg.value != math.Trunc(arg.value):
		return 0, c.refuseArgument(i, "%s needs a whole number of days here", c.name)
	case arg.value < 0:
		return 0, c.refuseArgument(i, "%s with %v days would look ahead; a feature may only read the past", c.name, arg.value)
	case arg.value == 0:
		return 0, c.refuseArgument(i, "0 days means since the first day loaded, which would change with the run; give 1 or more")
	case arg.value > MaxLookback:
		return 0, c.refuseArgument(i, "%v days is more than the limit of %d", arg.value, MaxLookback)
	default:
		return int(arg.value), nil
	}
}
