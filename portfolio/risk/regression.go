package risk

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// widestMove is where a return is clipped for the regression, so that one stock's jump is not a factor's.
const widestMove = 0.2

// regression is one day's returns, taken apart.
type regression struct {
	section *section
	digest  uint64
	// market is the weighted mean of the industries' returns. An industry in which nothing traded is NaN.
	market             float64
	industries, styles []float64
	// residuals has one for each stock of the section, or NaN where it has no one-day return.
	residuals []float64
}

// renewed returns the day's regression, which is r itself, if r is not nil and its data has not changed.
func (r *regression) renewed(p *panel.Panel, day market.Date, s *section) *regression {
	days := p.Calendar().UpTo(day, 2)
	digest := p.Digest(dataset.DailyBars, days)
	if r != nil && r.section == s && r.digest == digest {
		return r
	}
	// The return of a stock that resumes is that of all the days that it missed.
	returns, before, bars := make([]float64, len(s.symbols)), p.Bars(days[0]), p.Bars(day)
	rowBefore, row := 0, 0
	for i, symbol := range s.symbols {
		if returns[i] = math.NaN(); panel.Seek(before.Symbols, &rowBefore, symbol) && panel.Seek(bars.Symbols, &row, symbol) {
			returns[i] = bars.Close[row]/bars.PreClose[row] - 1
		}
	}
	fresh := regress(s, returns)
	fresh.digest = digest
	return fresh
}

// regress fits returns by weighted least squares, and leaves the residuals in their place. Taking each industry's mean
// out of the returns and the styles leaves a regression on the styles alone.
func regress(s *section, returns []float64) *regression {
	weights, clipped := slices.Clone(s.weights), make([]float64, len(returns))
	totals := make([]float64, len(s.industries))
	for i, value := range returns {
		if math.IsNaN(value) {
			weights[i] = 0
		} else {
			clipped[i] = min(max(value, -widestMove), widestMove)
		}
		totals[s.industry[i]] += weights[i]
	}
	columns := append(slices.Clone(s.Columns), clipped)
	means, roots := make([][]float64, len(columns)), make([]float64, len(weights))
	for i, weight := range weights {
		roots[i] = math.Sqrt(weight)
	}
	for c, column := range columns {
		means[c], columns[c] = make([]float64, len(totals)), make([]float64, len(column))
		for i, value := range column {
			means[c][s.industry[i]] += weights[i] * value
		}
		floats.Div(means[c], totals)
		for i, value := range column {
			if weights[i] > 0 {
				columns[c][i] = roots[i] * (value - means[c][s.industry[i]])
			}
		}
	}
	last, total := len(s.Columns), floats.Sum(totals)
	r := &regression{section: s, industries: means[last], styles: leastSquares(columns[:last], columns[last], total), residuals: returns}
	for k, move := range r.styles {
		floats.AddScaled(r.industries, -move, means[k])
		floats.AddScaled(r.residuals, -move, s.Columns[k])
	}
	for industry, move := range r.industries {
		if totals[industry] > 0 {
			r.market += move * totals[industry] / total
		}
	}
	for i, industry := range s.industry {
		r.residuals[i] -= r.industries[industry]
	}
	return r
}

// leastSquares returns the coefficients of y on the columns, whose squares sum to about size. A slight ridge shares a
// coefficient between columns that are alike, and gives 0 to one that is flat.
func leastSquares(columns [][]float64, y []float64, size float64) []float64 {
	const ridge = 1e-6
	coefficients := make([]float64, len(columns))
	if len(columns) == 0 || size == 0 {
		return coefficients
	}
	gram := mat.NewSymDense(len(columns), nil)
	for a, column := range columns {
		coefficients[a] = floats.Dot(column, y)
		for b, other := range columns[:a] {
			gram.SetSym(a, b, floats.Dot(column, other))
		}
		gram.SetSym(a, a, floats.Dot(column, column)+ridge*size)
	}
	var cholesky mat.Cholesky
	cholesky.Factorize(gram)
	solved := mat.NewVecDense(len(columns), coefficients)
	_ = cholesky.SolveVecTo(solved, solved) // the ridge keeps it definite and well conditioned
	return coefficients
}
