package optimise

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
)

const (
	maxSteps = 100
	// The solver aims to bring the residuals and the gap below aim. Where rounding stops it, passable will do.
	aim, passable = 1e-9, 2e-7
)

var errInfeasible = errors.New("the limits conflict")

// point is a primal and a dual solution, or a step in both.
type point struct {
	x, room      []float64 // each variable's distance from its two ends
	below, above []float64 // their duals
	y            []float64 // the rows' duals
	s, z         []float64 // the cone vector and its dual
}

func newPoint(g *program) *point {
	vector := func(like []float64) []float64 { return make([]float64, len(like)) }
	return &point{
		x: vector(g.width), room: vector(g.width), below: vector(g.width), above: vector(g.width),
		y: vector(g.target), s: vector(g.coneOffset), z: vector(g.coneOffset),
	}
}

// search is Mehrotra's predictor-corrector method, from a start that need not meet the rows.
type search struct {
	*newton
	at, step *point
	// heavy is the weight in the barrier of the slacks and the cone, where a trade has 1. Each of them stands against
	// all the stocks, and with a stock's weight would be pressed to its boundary long before the stocks have settled.
	heavy float64

	reduced, force, rowResiduals []float64
	coneResidual                 float64
	// aimBelow and aimAbove are what the step should make of each distance times its dual.
	aimBelow, aimAbove []float64
}

// solve stops once the residuals and the gap are within a tolerance.
func (g *program) solve(within float64) (optimum, error) {
	r := newSearch(g)
	var best optimum
	least, sinceBest, enough := math.Inf(1), 0, max(within, passable)
	for steps := range maxSteps {
		miss, infeasible := r.judge()
		if sinceBest++; miss < least {
			if least, sinceBest = miss, 0; miss <= enough {
				best = g.optimum(r.at, steps)
			}
		}
		if least > enough && infeasible {
			return optimum{}, errInfeasible
		}
		if least <= within || least <= enough && sinceBest > 1 || !r.advance() {
			break
		}
	}
	if least > enough {
		return optimum{}, fmt.Errorf("the optimiser came no nearer than %.1e to an answer", least)
	}
	return best, nil
}

// newSearch starts with half of each holding sold and a little of everything bought, and with duals that centre that.
func newSearch(g *program) *search {
	vector := func() []float64 { return make([]float64, len(g.width)) }
	r := &search{
		newton: newNewton(g), at: newPoint(g), step: newPoint(g), heavy: max(1, float64(g.trades)/100),
		reduced: vector(), force: vector(), aimBelow: vector(), aimAbove: vector(), rowResiduals: make([]float64, len(g.rows)),
	}
	p, typical := r.at, 1/float64(g.trades+1)
	mu := typical / 5
	for j, width := range g.width {
		if p.x[j] = min(width/2, 1); j < g.trades {
			p.x[j] = min(width/2, typical)
		}
	}
	for _, j := range g.sell {
		put(p.x, j, at(g.width, j)/2)
	}
	for j, width := range g.width {
		p.room[j] = width - p.x[j]
		p.below[j], p.above[j] = mu*r.weight(j)/p.x[j], mu*r.weight(j)/p.room[j]
	}
	g.apply(r.rowResiduals, p.s, p.x)
	floats.Add(p.s, g.coneOffset)
	p.s[0] = max(p.s[0], 2*length(p.s[1:]))
	floats.ScaleTo(p.z, -mu*r.heavy/(depth(p.s)*depth(p.s)), p.s)
	p.z[0] = -p.z[0]
	return r
}

func (r *search) weight(variable int) float64 {
	if variable < r.trades {
		return 1
	}
	return r.heavy
}

// judge works out the residuals. It returns the worst of them and of the duality gap, and whether the duals prove
// that nothing meets the limits: that is so if, without any cost, they still bound the objective above 0.
func (r *search) judge() (miss float64, infeasible bool) {
	p := r.at
	r.apply(r.rowResiduals, r.cone, p.x)
	floats.Sub(r.rowResiduals, r.target)
	floats.Add(r.cone, r.coneOffset)
	r.coneResidual = r.cone[0] - p.s[0]
	r.price(r.reduced, p.y, p.z)
	bound := -floats.Dot(p.y, r.target) - floats.Dot(p.z, r.coneOffset)
	costless := bound
	for j, price := range r.reduced {
		r.reduced[j] += r.cost[j]
		if price < 0 {
			costless += price * r.width[j]
		}
		if r.reduced[j] < 0 {
			bound += r.reduced[j] * r.width[j]
		}
	}
	miss = max(floats.Norm(r.rowResiduals, math.Inf(1)), length(r.cone[1:])-r.cone[0], floats.Dot(r.cost, p.x)-bound)
	return miss, costless > aim*(1+floats.Norm(p.y, 1)+p.z[0])
}
