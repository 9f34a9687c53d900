package optimise

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// program is a problem in the solver's form: minimise cost·x, with 0 ≤ x ≤ width, rows·x = target, and a cone vector
// whose first place is at least the length of the rest.
//
// Each stock starts from the allowed weight nearest to its holding, and has a variable for buying and one for selling,
// which makes costs and turnover linear. Each row is a bound's measure less a slack that spans the bound.
// The cone vector is the limit on tracking error, the risk vector of the stocks that can move, and the length of the rest.
type program struct {
	*exposures       // of the stocks that can move
	moving     []int // their places among all
	// base has all the stocks' starting weights, and stillRisk the specific risk of those that stay there.
	base, stillRisk []float64

	buy, sell   []int // each moving stock's variables, or none
	trades      int   // how many variables those are; the slacks follow
	cost, width []float64

	rows   []bound
	target []float64
	slacks []slack
	// coneOffset is the cone vector at x = 0, and coneExcess the variable, or none, that adds to its limit.
	coneOffset []float64
	coneExcess int

	perStock, perMeasure []float64 // scratch
}

const none = -1

// slack is a variable that enters one row.
type slack struct {
	variable, row int
	sign          float64
}

// newProgram sets up the limits, with nothing yet to minimise.
func newProgram(whole *exposures, spans []span, bounds []bound, reach float64) *program {
	g := &program{base: make([]float64, len(spans)), coneExcess: none, perMeasure: make([]float64, whole.measures())}
	for i, s := range spans {
		g.base[i] = s.clamp(whole.Stocks[i].Held)
		if buy, sell := g.addVariable(s.high-g.base[i], 0), g.addVariable(g.base[i]-s.low, 0); buy != none || sell != none {
			g.moving, g.buy, g.sell = append(g.moving, i), append(g.buy, buy), append(g.sell, sell)
		}
	}
	g.exposures, g.trades, g.perStock = whole.of(g.moving), len(g.width), make([]float64, len(g.moving))

	var measures []float64
	measures, g.stillRisk = whole.measure(g.base)
	g.coneOffset = append([]float64{reach}, g.stillRisk[:g.factors]...)
	clear(g.stillRisk[:g.factors])
	for _, i := range g.moving {
		g.coneOffset, g.stillRisk[g.factors+i] = append(g.coneOffset, g.stillRisk[g.factors+i]), 0
	}
	g.coneOffset = append(g.coneOffset, length(g.stillRisk))

	for _, b := range bounds {
		if b.limit == TrackingError {
			g.coneOffset[0] = b.high
			continue
		}
		g.rows, g.target = append(g.rows, b), append(g.target, b.low-measures[b.measure])
		g.addSlack(len(g.rows)-1, -1, b.high-b.low, 0)
	}
	return g
}

// addVariable returns none for one too narrow to matter.
func (g *program) addVariable(width, cost float64) int {
	if width < 1e-12 {
		return none
	}
	g.width, g.cost = append(g.width, width), append(g.cost, cost)
	return len(g.width) - 1
}

func (g *program) addSlack(row int, sign, width, cost float64) {
	if variable := g.addVariable(width, cost); variable != none {
		g.slacks = append(g.slacks, slack{variable, row, sign})
	}
}

// seekReturn sets the objective: costs less expected return, in units of scale.
func (g *program) seekReturn(scale float64) {
	for k, i := range g.moving {
		put(g.cost, g.buy[k], (g.BuyCost-g.Stocks[i].Alpha)/scale)
		put(g.cost, g.sell[k], (g.SellCost+g.Stocks[i].Alpha)/scale)
	}
}

// seekLeastExcess lets one kind of limit be broken, and sets the objective: the sum of the breaches.
func (g *program) seekLeastExcess(limit Limit, reach float64) {
	if limit == TrackingError {
		g.coneExcess = g.addVariable(reach, 1)
	}
	for row, b := range g.rows {
		if b.limit == limit {
			g.addSlack(row, 1, reach, 1)
			g.addSlack(row, -1, reach, 1)
		}
	}
}

func at(x []float64, variable int) float64 {
	if variable == none {
		return 0
	}
	return x[variable]
}

func put(x []float64, variable int, value float64) {
	if variable != none {
		x[variable] = value
	}
}

// apply sets what x adds to the rows and to the cone vector.
func (g *program) apply(rows, cone, x []float64) {
	traded := 0.0
	for i := range g.perStock {
		bought, sold := at(x, g.buy[i]), at(x, g.sell[i])
		g.perStock[i] = bought - sold
		traded += bought + sold
	}
	g.gather(g.perMeasure, g.perStock)
	g.perMeasure[g.turnover] = traded
	for row, b := range g.rows {
		rows[row] = g.perMeasure[b.measure]
	}
	for _, s := range g.slacks {
		rows[s.row] += s.sign * x[s.variable]
	}
	cone[0] = at(x, g.coneExcess)
	g.toRisk(cone[1:], g.perStock, g.perMeasure)
	cone[len(cone)-1] = 0
}

// price is the transpose of apply: it sets what each variable pays for the rows, less what it earns from the cone.
func (g *program) price(dst, rows, cone []float64) {
	clear(g.perMeasure)
	for row, b := range g.rows {
		g.perMeasure[b.measure] = rows[row]
	}
	g.charge(g.perStock, g.perMeasure, cone[1:])
	onTurnover := g.perMeasure[g.turnover]
	for i, charge := range g.perStock {
		put(dst, g.buy[i], onTurnover+charge)
		put(dst, g.sell[i], onTurnover-charge)
	}
	for _, s := range g.slacks {
		dst[s.variable] = s.sign * rows[s.row]
	}
	put(dst, g.coneExcess, -cone[0])
}

// optimum is a solved program, in terms of all the problem's stocks. Its duals bound the objective even if inexact.
type optimum struct {
	weights []float64
	prices  []float64 // on each measure
	rewards []float64 // on the limit of tracking error, and then on the risk vector
	steps   int
}

func (g *program) optimum(p *point, steps int) optimum {
	o := optimum{weights: slices.Clone(g.base), prices: make([]float64, g.measures()), rewards: make([]float64, 1+len(g.stillRisk)), steps: steps}
	for row, b := range g.rows {
		o.prices[b.measure] = p.y[row]
	}
	if last := len(p.z) - 1; g.coneOffset[last] > 0 {
		floats.ScaleTo(o.rewards[1:], p.z[last]/g.coneOffset[last], g.stillRisk)
	}
	copy(o.rewards, p.z[:1+g.factors])
	for k, i := range g.moving {
		o.weights[i] += at(p.x, g.buy[k]) - at(p.x, g.sell[k])
		o.rewards[1+g.factors+i] = p.z[1+g.factors+k]
	}
	return o
}
