package optimise

import "gonum.org/v1/gonum/floats"

// advance takes one step, and reports whether it could.
func (r *search) advance() bool {
	p, d := r.at, r.step
	if !r.factorise(p) {
		return false
	}
	clear(r.aimBelow)
	clear(r.aimAbove)
	clear(d.z)
	primal, dual := r.direct()

	// The further the prediction gets, the less the correction need centre.
	now := r.complementarity(0, 0)
	left := r.complementarity(min(1, primal), min(1, dual)) / now
	mu := left * left * left * now / (2*float64(r.trades) + r.heavy*float64(2*(len(p.x)-r.trades)+1))
	for j, dx := range d.x {
		centre := mu * r.weight(j)
		r.aimBelow[j], r.aimAbove[j] = centre-dx*d.below[j], centre+dx*d.above[j]
	}
	r.correction(r.cone, d.s, d.z, mu*r.heavy)
	copy(d.z, r.cone)
	primal, dual = r.direct()

	// A step that is cut short stops further from the boundary, or the next would be cut shorter still.
	share := 0.85 + 0.14*min(1, primal, dual)
	primal, dual = min(1, share*primal), min(1, share*dual)
	floats.AddScaled(p.x, primal, d.x)
	floats.AddScaled(p.room, -primal, d.x)
	floats.AddScaled(p.s, primal, d.s)
	floats.AddScaled(p.below, dual, d.below)
	floats.AddScaled(p.above, dual, d.above)
	floats.AddScaled(p.y, dual, d.y)
	floats.AddScaled(p.z, dual, d.z)
	return true
}

// direct sets the step towards the aims, the cone's being in the step's z.
// It returns how many such steps the primal and the dual could take.
func (r *search) direct() (primal, dual float64) {
	p, d := r.at, r.step
	for j, reduced := range r.reduced {
		r.force[j] = r.aimBelow[j]/p.x[j] - r.aimAbove[j]/p.room[j] - reduced
	}
	floats.Sub(d.z, p.z)
	r.solve(d, r.force, r.rowResiduals, r.coneResidual)

	primal, dual = stepInCone(p.s, d.s), stepInCone(p.z, d.z)
	for j, dx := range d.x {
		d.below[j] = (r.aimBelow[j]-p.below[j]*dx)/p.x[j] - p.below[j]
		d.above[j] = (r.aimAbove[j]+p.above[j]*dx)/p.room[j] - p.above[j]
		primal = shorten(shorten(primal, p.x[j], dx), p.room[j], -dx)
		dual = shorten(shorten(dual, p.below[j], d.below[j]), p.above[j], d.above[j])
	}
	return primal, dual
}

// shorten cuts a number of steps to what keeps a positive value from passing 0.
func shorten(steps, value, change float64) float64 {
	if value+steps*change < 0 {
		return -value / change
	}
	return steps
}

// complementarity returns the sum of each distance times its dual, after so much of the step.
func (r *search) complementarity(primal, dual float64) (sum float64) {
	p, d := r.at, r.step
	for j, dx := range d.x {
		sum += (p.x[j]+primal*dx)*(p.below[j]+dual*d.below[j]) + (p.room[j]-primal*dx)*(p.above[j]+dual*d.above[j])
	}
	for i, ds := range d.s {
		sum += (p.s[i] + primal*ds) * (p.z[i] + dual*d.z[i])
	}
	return sum
}
