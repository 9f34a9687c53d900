package study

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// leakLevel is the p-value below which shuffled labels are said to have found something.
const leakLevel = 0.01

// Control is the fits to shuffled labels. Each is a chance mix of features that do predict, so only their mean is near zero.
type Control struct {
	Source
	RankIC        float64 `json:"rank_ic"`
	StandardError float64 `json:"standard_error"`
	P             float64 `json:"p_value"` // of Student's two-sided test that the mean is 0
}

func newControl(draws []Figures) Control {
	c := Control{Source: newSource(Shuffled, draws), P: math.NaN()}
	ics, n := c.Metrics["rank_ic"], float64(len(draws))
	if c.RankIC, c.StandardError = ics.Mean, ics.Deviation/math.Sqrt(n); c.StandardError > 0 {
		c.P = 2 * distuv.StudentsT{Sigma: 1, Nu: n - 1}.Survival(math.Abs(c.RankIC)/c.StandardError)
	}
	return c
}

func (c Control) verdict() string {
	switch {
	case math.IsNaN(c.P):
		return "too few fits to tell"
	case c.P < leakLevel:
		return "NOT zero: look for a leak"
	}
	return "no different from zero"
}
