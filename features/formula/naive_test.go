package formula_test

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// sample is a window without its gaps.
type sample struct {
	x, y, z, w []float64
	days       []float64 // from 1 for the window's oldest
	length     float64
}

func (s sample) hasToday() bool { return s.days[len(s.days)-1] == s.length }

func (s sample) weights(halfLife float64) (weights []float64) {
	for _, day := range s.days {
		weights = append(weights, math.Pow(0.5, (s.length-day)/halfLife))
	}
	return weights
}

func isFlat(x []float64) bool { return slices.Min(x) == slices.Max(x) }

func when(holds bool, value, otherwise float64) float64 {
	if holds {
		return value
	}
	return otherwise
}

func rankOf(value float64, among []float64) (rank float64) {
	for _, other := range among {
		rank += when(other < value, 1, when(other == value, 0.5, 0))
	}
	return (rank + 0.5) / float64(len(among))
}

func quantileOf(x []float64, q float64) float64 {
	sorted, place := slices.Sorted(slices.Values(x)), q*float64(len(x)-1)
	part := place - math.Floor(place)
	return (1-part)*sorted[int(math.Floor(place))] + part*sorted[int(math.Ceil(place))]
}

func correlationOf(x, y []float64) float64 {
	return when(isFlat(x) || isFlat(y), nan, stat.Correlation(x, y, nil))
}

// leastSquares returns the intercept, the first slope and the residuals' deviation.
func leastSquares(weights, y []float64, regressors ...[]float64) [3]float64 {
	design, target := mat.NewDense(len(y), 1+len(regressors), nil), mat.NewVecDense(len(y), nil)
	for i, weight := range weights {
		design.Set(i, 0, math.Sqrt(weight))
		target.SetVec(i, math.Sqrt(weight)*y[i])
		for j, x := range regressors {
			design.Set(i, j+1, math.Sqrt(weight)*x[i])
		}
	}
	var coefficients, residuals mat.VecDense
	if len(y) <= 1+len(regressors) || mat.Cond(design, 2) > 1e8 || coefficients.SolveVec(design, target) != nil {
		return [3]float64{nan, nan, nan}
	}
	residuals.MulVec(design, &coefficients)
	residuals.SubVec(target, &residuals)
	return [3]float64{coefficients.AtVec(0), coefficients.AtVec(1), residuals.Norm(2) / math.Sqrt(floats.Sum(weights))}
}

// naiveMoving has N for the window's length.
var naiveMoving = map[string]func(sample) float64{
	"Count($$a, N)": func(s sample) float64 { return float64(len(s.x)) },
	"Sum($$a, N)":   func(s sample) float64 { return floats.Sum(s.x) },
	"Mean($$a, N)":  func(s sample) float64 { return stat.Mean(s.x, nil) },
	"Var($$a, N)":   func(s sample) float64 { return stat.Variance(s.x, nil) },
	"Std($$a, N)":   func(s sample) float64 { return stat.StdDev(s.x, nil) },
	"Mad($$a, N)": func(s sample) float64 {
		return floats.Distance(s.x, slices.Repeat([]float64{stat.Mean(s.x, nil)}, len(s.x)), 1) / float64(len(s.x))
	},
	"Skew($$a, N)": func(s sample) float64 { return when(len(s.x) < 3 || isFlat(s.x), nan, stat.Skew(s.x, nil)) },
	"Kurt($$a, N)": func(s sample) float64 {
		return when(len(s.x) < 4 || isFlat(s.x), nan, stat.ExKurtosis(s.x, nil))
	},
	"Max($$a, N)":           func(s sample) float64 { return slices.Max(s.x) },
	"Min($$a, N)":           func(s sample) float64 { return slices.Min(s.x) },
	"IdxMax($$a, N)":        func(s sample) float64 { return s.days[slices.Index(s.x, slices.Max(s.x))] },
	"IdxMin($$a, N)":        func(s sample) float64 { return s.days[slices.Index(s.x, slices.Min(s.x))] },
	"Rank($$a, N)":          func(s sample) float64 { return when(s.hasToday(), rankOf(s.x[len(s.x)-1], s.x), nan) },
	"Med($$a, N)":           func(s sample) float64 { return quantileOf(s.x, 0.5) },
	"Quantile($$a, N, 0.8)": func(s sample) float64 { return quantileOf(s.x, 0.8) },
	"Quantile($$a, N, 1)":   func(s sample) float64 { return slices.Max(s.x) },
	"Slope($$a, N)":         func(s sample) float64 { return stat.Covariance(s.days, s.x, nil) / stat.Variance(s.days, nil) },
	"Rsquare($$a, N)":       func(s sample) float64 { return math.Pow(correlationOf(s.days, s.x), 2) },
	"Resi($$a, N)": func(s sample) float64 {
		intercept, slope := stat.LinearRegression(s.days, s.x, nil, false)
		return when(s.hasToday(), s.x[len(s.x)-1]-intercept-slope*s.length, nan)
	},
	"WMA($$a, N)": func(s sample) float64 {
		return floats.Dot(s.days, s.x) / (s.length * (s.length + 1) / 2) / float64(len(s.x))
	},
	"EWMean($$a, N, 3)": func(s sample) float64 { return stat.Mean(s.x, s.weights(3)) },
	"EWStd($$a, N, 3)":  func(s sample) float64 { return when(len(s.x) < 2, nan, stat.PopStdDev(s.x, s.weights(3))) },
	"Corr($$a, $$b, N)": func(s sample) float64 { return correlationOf(s.x, s.y) },
	"Cov($$a, $$b, N)":  func(s sample) float64 { return stat.Covariance(s.x, s.y, nil) },

	"Beta($$a, $$b, N)":               func(s sample) float64 { return leastSquares(s.weights(math.Inf(1)), s.x, s.y)[1] },
	"Beta($$a, $$b, N, 4)":            func(s sample) float64 { return leastSquares(s.weights(4), s.x, s.y)[1] },
	"Alpha($$a, $$b, N, 4)":           func(s sample) float64 { return leastSquares(s.weights(4), s.x, s.y)[0] },
	"ResidStd($$a, $$b, N, 4)":        func(s sample) float64 { return leastSquares(s.weights(4), s.x, s.y)[2] },
	"ResidStd($$a, $$b, $$c, $$d, N)": func(s sample) float64 { return leastSquares(s.weights(math.Inf(1)), s.x, s.y, s.z, s.w)[2] },
}

// naiveFixed has windows of their own: those that reach a weight of 1e-8.
var naiveFixed = map[string]struct {
	length int
	of     func(sample) float64
}{
	"EMA($$a, 3)":    {27, func(s sample) float64 { return stat.Mean(s.x, s.weights(1)) }},
	"EMA($$a, 0.75)": {14, func(s sample) float64 { return stat.Mean(s.x, s.weights(0.5)) }},
	"Ref($$a, 4)":    {5, func(s sample) float64 { return when(s.length == 5 && s.days[0] == 1, s.x[0], nan) }},
	"Delta($$a, 4)": {5, func(s sample) float64 {
		return when(s.length == 5 && s.days[0] == 1 && s.hasToday(), s.x[len(s.x)-1]-s.x[0], nan)
	}},
}

func isSet(value float64) bool { return value != 0 && !math.IsNaN(value) }

var naiveElementwise = map[string]func(a, b float64) float64{
	"Add($$a, $$b)":     func(a, b float64) float64 { return a + b },
	"Sub($$a, $$b)":     func(a, b float64) float64 { return a - b },
	"Mul($$a, $$b)":     func(a, b float64) float64 { return a * b },
	"Div($$a, $$b)":     func(a, b float64) float64 { return a / b },
	"Power($$a, $$b)":   math.Pow,
	"Greater($$a, $$b)": math.Max,
	"Less($$a, $$b)":    math.Min,
	"Gt($$a, $$b)":      func(a, b float64) float64 { return when(a > b, 1, 0) },
	"Ge($$a, $$b)":      func(a, b float64) float64 { return when(a >= b, 1, 0) },
	"Lt($$a, $$b)":      func(a, b float64) float64 { return when(a < b, 1, 0) },
	"Le($$a, $$b)":      func(a, b float64) float64 { return when(a <= b, 1, 0) },
	"Eq($$a, $$b)":      func(a, b float64) float64 { return when(a == b, 1, 0) },
	"Ne($$a, $$b)":      func(a, b float64) float64 { return when(a != b, 1, 0) },
	"And($$a, $$b)":     func(a, b float64) float64 { return when(isSet(a) && isSet(b), 1, 0) },
	"Or($$a, $$b)":      func(a, b float64) float64 { return when(isSet(a) || isSet(b), 1, 0) },
	"If($$a, $$b, 7)":   func(a, b float64) float64 { return when(isSet(a), b, 7) },
	"Not($$a)":          func(a, _ float64) float64 { return when(isSet(a), 0, 1) },
	"Abs($$a)":          func(a, _ float64) float64 { return when(a < 0, -a, a) },
	"Log($$a)":          func(a, _ float64) float64 { return math.Log(a) },
	"Exp($$a)":          func(a, _ float64) float64 { return math.Exp(a) },
	"Sqrt($$a)":         func(a, _ float64) float64 { return math.Sqrt(a) },
	"Sign($$a)":         func(a, _ float64) float64 { return when(a > 0, 1, when(a < 0, -1, a)) },

	"$$a - $$b - 2 * -$$a / 4":    func(a, b float64) float64 { return a - b + a/2 },
	"($$a<-1) | ($$a--1 >= +$$b)": func(a, b float64) float64 { return when(a < -1 || a+1 >= b, 1, 0) },
	"($$a != 0) & ($$a == $$b)":   func(a, b float64) float64 { return when(a != 0 && a == b, 1, 0) },
	"($$a <= $$b) + ($$a > 1e-1)": func(a, b float64) float64 { return when(a <= b, 1, 0) + when(a > 0.1, 1, 0) },
}

// naiveAcross gets a stock's own value, and those of its peers, itself included, that are not missing.
var naiveAcross = map[string]func(own float64, peers sample) float64{
	"CSMean($$a)":            meanOfPeers,
	"IndMean($$a)":           meanOfPeers,
	"CSMedian($$a)":          func(_ float64, s sample) float64 { return quantileOf(s.x, 0.5) },
	"CSWMean($$a, Abs($$b))": func(_ float64, s sample) float64 { return stat.Mean(s.x, absolute(s.y)) },
	"CSRank($$a)":            rankAmongPeers,
	"IndRank($$a)":           rankAmongPeers,
	"CSZScore($$a)":          zScoreAmongPeers,
	"IndZScore($$a)":         zScoreAmongPeers,
}

func meanOfPeers(_ float64, s sample) float64      { return stat.Mean(s.x, nil) }
func rankAmongPeers(own float64, s sample) float64 { return 0*own + rankOf(own, s.x) }

func zScoreAmongPeers(own float64, s sample) float64 {
	return when(isFlat(s.x), 0*own, (own-stat.Mean(s.x, nil))/stat.StdDev(s.x, nil))
}

func absolute(x []float64) (y []float64) {
	for _, value := range x {
		y = append(y, math.Abs(value))
	}
	return y
}
