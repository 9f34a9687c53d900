package optimise

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dailyalpha/dailyalpha/features"
)

// exposures is a problem's data in the shape that the arithmetic wants. Everything that can be limited is a numbered
// measure: the industries, the styles, and then the four that are named here.
type exposures struct {
	*Problem
	factors                             int
	budget, members, turnover, tracking int

	industry []int
	// dense has a value for each stock in each measure from the first style to members.
	dense [][]float64
	// root is the upper Cholesky factor of the covariance, and specific each stock's own deviation.
	root     blas64.Triangular
	specific []float64
}

func newExposures(p *Problem) (*exposures, error) {
	n, k := len(p.Stocks), len(p.Industries)+len(p.Styles)
	e := &exposures{
		Problem: p, factors: k, budget: k, members: k + 1, turnover: k + 2, tracking: k + 3,
		industry: make([]int, n), specific: make([]float64, n),
	}
	isMember := make([]float64, n)
	for i, s := range p.Stocks {
		if e.industry[i], e.specific[i] = s.Industry, math.Sqrt(s.SpecificVariance); s.Benchmark > 0 {
			isMember[i] = 1
		}
	}
	e.dense = append(slices.Clone(p.Exposures), slices.Repeat([]float64{1}, n), isMember)

	const lift = 1e-13 // lets a singular covariance through, and adds no risk that can be measured
	lifted := mat.NewSymDense(k, nil)
	lifted.CopySym(p.Covariance)
	for f := range k {
		lifted.SetSym(f, f, lifted.At(f, f)+lift)
	}
	var cholesky mat.Cholesky
	if !finite(lifted.RawSymmetric().Data...) || !cholesky.Factorize(lifted) {
		return nil, errors.New("the factor covariance is not positive semi-definite")
	}
	var root mat.TriDense
	cholesky.UTo(&root)
	e.root = root.RawTriangular()
	return e, nil
}

// of returns the exposures of some stocks alone. Its Problem still has all of them.
func (e *exposures) of(stocks []int) *exposures {
	some := *e
	some.industry, some.specific, some.dense = features.Pick(e.industry, stocks), features.Pick(e.specific, stocks), nil
	for _, column := range e.dense {
		some.dense = append(some.dense, features.Pick(column, stocks))
	}
	return &some
}

func (e *exposures) measures() int { return e.tracking + 1 }

// gather sets the measures, up to members, of some weights.
func (e *exposures) gather(measures, weights []float64) {
	e.sumByIndustry(measures, weights)
	for c, column := range e.dense {
		measures[len(e.Industries)+c] = floats.Dot(column, weights)
	}
}

func (e *exposures) sumByIndustry(sums, values []float64) {
	clear(sums[:len(e.Industries)])
	for i, industry := range e.industry {
		sums[industry] += values[i]
	}
}

// scatter is the transpose of gather: it sets each stock's share of prices on those measures.
func (e *exposures) scatter(perStock, prices []float64) {
	for i, industry := range e.industry {
		perStock[i] = prices[industry]
	}
	for c, column := range e.dense {
		if price := prices[len(e.Industries)+c]; price != 0 {
			floats.AddScaled(perStock, price, column)
		}
	}
}

// A risk vector has a place for each factor and then for each stock. Its length is the deviation of a portfolio.
func (e *exposures) riskSize() int { return e.factors + len(e.specific) }

// toRisk sets the risk vector of some weights, whose measures are given.
func (e *exposures) toRisk(risk, weights, measures []float64) {
	copy(risk, measures[:e.factors])
	blas64.Trmv(blas.NoTrans, e.root, blas64.Vector{N: e.factors, Inc: 1, Data: risk})
	floats.MulTo(risk[e.factors:e.riskSize()], e.specific, weights)
}

// charge sets what a unit of each stock costs, given prices on the measures and rewards on the risk vector.
// It overwrites the prices.
func (e *exposures) charge(perStock, prices, rewards []float64) {
	onFactors := slices.Clone(rewards[:e.factors])
	blas64.Trmv(blas.Trans, e.root, blas64.Vector{N: e.factors, Inc: 1, Data: onFactors})
	floats.Sub(prices[:e.factors], onFactors)
	e.scatter(perStock, prices)
	for i, reward := range rewards[e.factors:e.riskSize()] {
		perStock[i] -= e.specific[i] * reward
	}
}

// measure returns every measure of a portfolio, and its risk vector. Factors and risk are against the benchmark.
func (e *exposures) measure(weights []float64) (measures, risk []float64) {
	measures, risk = make([]float64, e.measures()), make([]float64, e.riskSize())
	active, benchmark := make([]float64, len(weights)), 0.0
	for i, s := range e.Stocks {
		active[i] = weights[i] - s.Benchmark
		benchmark += s.Benchmark
		measures[e.turnover] += math.Abs(weights[i] - s.Held)
	}
	e.gather(measures, active)
	e.toRisk(risk, active, measures)
	measures[e.budget] += benchmark
	measures[e.members] += benchmark
	measures[e.tracking] = length(risk)
	return measures, risk
}

func length(x []float64) float64 { return math.Sqrt(floats.Dot(x, x)) }
