package optimise

import (
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// newton solves the equations of one interior-point step in time linear in the stocks.
//
// Their matrix is a 2×2 block for each stock, from its two variables' barriers and its specific risk, plus a few
// couplings: the rows, the cone's v, and the factors. Eliminating the blocks leaves a small system in the couplings.
type newton struct {
	*program
	scaling
	// give is 1 over each variable's curvature. A stock's inverted block is cross everywhere, plus own on the diagonal.
	give, own, cross []float64
	gram, system     blas64.General
	pivots           []int

	net, skew, gradient, scaled []float64 // scratch, for each stock
	free, load, cone            []float64 // scratch, for each variable and for the cone
}

func newNewton(g *program) *newton {
	n, variables, size := len(g.moving), len(g.width), len(g.rows)+1+g.factors
	vector := func(n int) []float64 { return make([]float64, n) }
	square := func(n int) blas64.General { return blas64.General{Rows: n, Cols: n, Stride: n, Data: vector(n * n)} }
	return &newton{
		program: g, scaling: newScaling(len(g.coneOffset)), give: vector(variables), own: vector(variables), cross: vector(n),
		gram: square(g.measures()), system: square(size), pivots: make([]int, size),
		net: vector(n), skew: vector(n), gradient: vector(n), scaled: vector(n),
		free: vector(variables), load: vector(variables), cone: vector(len(g.coneOffset)),
	}
}

// factorise prepares for steps from a point, and reports whether it could.
func (k *newton) factorise(p *point) bool {
	k.set(p.s, p.z)
	stiffness := 1 / (k.eta * k.eta)
	for j := range k.give {
		k.give[j] = p.x[j] * p.room[j] / (p.below[j]*p.room[j] + p.above[j]*p.x[j])
	}
	copy(k.own[k.trades:], k.give[k.trades:])
	if j := k.coneExcess; j != none {
		k.own[j] = 1 / (1/k.give[j] - stiffness)
	}
	traded := 0.0
	for i, deviation := range k.specific {
		a, b, d := at(k.give, k.buy[i]), at(k.give, k.sell[i]), stiffness*deviation*deviation
		share := 1 / (1 + d*(a+b))
		k.cross[i], k.net[i], k.skew[i] = d*a*b*share, (a+b)*share, (a-b)*share
		put(k.own, k.buy[i], a*share)
		put(k.own, k.sell[i], b*share)
		traded += k.net[i] + 4*k.cross[i]
	}
	k.setGram(traded)
	k.setSystem()
	return finite(k.system.Data...) && lapack64.Getrf(k.system, k.pivots)
}

// setGram works out how each measure answers a price on each other. Tracking error's column is the cone's v.
func (k *newton) setGram(traded float64) {
	m, first := k.measures(), len(k.Industries)
	row := func(measure int) []float64 { return k.gram.Data[measure*m : (measure+1)*m] }
	clear(k.gram.Data)
	clear(k.perMeasure)
	k.charge(k.gradient, k.perMeasure, k.v[1:])
	floats.Scale(-1, k.gradient)

	for c, column := range k.dense {
		floats.MulTo(k.scaled, k.net, column)
		k.sumByIndustry(row(first+c), k.scaled)
		for d, other := range k.dense[:c+1] {
			row(first + c)[first+d] = floats.Dot(k.scaled, other)
		}
	}
	for industry, net := range row(k.budget)[:first] {
		row(industry)[industry] = net
	}
	k.gather(row(k.turnover), k.skew)
	row(k.turnover)[k.turnover] = traded
	floats.MulTo(k.scaled, k.net, k.gradient)
	k.gather(row(k.tracking), k.scaled)
	row(k.tracking)[k.turnover], row(k.tracking)[k.tracking] = floats.Dot(k.skew, k.gradient), floats.Dot(k.scaled, k.gradient)
	for a := range m {
		for b := range a {
			row(b)[a] = row(a)[b]
		}
	}
}

// setSystem orders the couplings: the rows, v, and the factors.
func (k *newton) setSystem() {
	size, v := k.system.Rows, len(k.rows)
	measures := make([]int, 0, size)
	for _, b := range k.rows {
		measures = append(measures, b.measure)
	}
	measures = append(measures, k.tracking)
	for f := range k.factors {
		measures = append(measures, f)
	}
	data := k.system.Data
	for a, first := range measures {
		for b, second := range measures {
			data[a*size+b] = k.gram.Data[first*k.gram.Stride+second]
		}
	}
	blas64.Trmm(blas.Left, blas.NoTrans, 1, k.root, blas64.General{Rows: k.factors, Cols: size, Stride: size, Data: data[(v+1)*size:]})
	for a := range size {
		for b := v + 1; b < size && a <= v; b++ {
			data[a*size+b] = data[b*size+a]
		}
	}
	blas64.Trmm(blas.Right, blas.Trans, 1, k.root, blas64.General{Rows: k.factors, Cols: k.factors, Stride: size, Data: data[(v+1)*(size+1):]})

	for _, s := range k.slacks {
		data[s.row*(size+1)] += k.own[s.variable]
	}
	for row := range k.rows { // the industries sum to the budget, and a row may have no variable
		data[row*(size+1)] += 1e-14*data[row*(size+1)] + 1e-30
	}
	data[v*(size+1)] += k.eta*k.eta/2 + k.v[0]*k.v[0]*at(k.own, k.coneExcess)
	for f := v + 1; f < size; f++ {
		data[f*(size+1)] += k.eta * k.eta
	}
}

// yield sets how the variables move under a force while the couplings are let go.
func (k *newton) yield(dst, force []float64) {
	floats.MulTo(dst, k.own, force)
	for i, cross := range k.cross {
		if cross != 0 {
			both := cross * (force[k.buy[i]] + force[k.sell[i]])
			dst[k.buy[i]] += both
			dst[k.sell[i]] += both
		}
	}
}

// solve sets the step's x, y, s and z. force acts on the variables, and d.z comes holding the pull on the cone's dual.
// The step removes the residuals of the rows and of the cone's first place.
func (k *newton) solve(d *point, force, rowResiduals []float64, coneResidual float64) {
	rows, stiffness := len(k.rows), 1/(k.eta*k.eta)
	d.z[0] += stiffness * coneResidual
	clear(d.y)
	k.price(k.load, d.y, d.z)
	floats.SubTo(k.load, force, k.load)
	k.yield(d.x, k.load)

	prices := make([]float64, k.system.Rows)
	k.apply(prices, d.s, d.x)
	floats.Add(prices[:rows], rowResiduals)
	prices[rows] = floats.Dot(k.v, d.s) + k.v[0]*coneResidual
	copy(prices[rows+1:], d.s[1:])
	k.solveSystem(prices)

	copy(d.y, prices)
	floats.ScaleTo(k.cone, -prices[rows], k.v)
	floats.Sub(k.cone[1:1+k.factors], prices[rows+1:])
	k.price(k.free, d.y, k.cone)
	floats.Sub(k.load, k.free)
	k.yield(d.x, k.load)
	k.apply(slices.Clone(d.y), d.s, d.x)

	floats.Add(d.z, k.cone)
	floats.AddScaled(d.z[1+k.factors:], -stiffness, d.s[1+k.factors:])
	d.z[0] += stiffness * d.s[0]
	d.s[0] += coneResidual
}

// solveSystem is Getrs, which is several times slower on one column.
func (k *newton) solveSystem(b []float64) {
	for row, pivot := range k.pivots {
		b[row], b[pivot] = b[pivot], b[row]
	}
	n := len(b)
	column := blas64.Vector{N: n, Inc: 1, Data: b}
	blas64.Trsv(blas.NoTrans, blas64.Triangular{Uplo: blas.Lower, Diag: blas.Unit, N: n, Stride: n, Data: k.system.Data}, column)
	blas64.Trsv(blas.NoTrans, blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: n, Stride: n, Data: k.system.Data}, column)
}
