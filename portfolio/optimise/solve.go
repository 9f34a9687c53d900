package optimise

import (
	"fmt"
	"math"
	"slices"
)

// Solution is the best portfolio within the limits, as far as they were relaxed.
type Solution struct {
	Weights []float64
	// Objective is the expected return over the benchmark's, less costs. No portfolio within the limits exceeds it by
	// more than Gap.
	Objective, Gap          float64
	TrackingError, Turnover float64
	// Relaxations are the limits that had to give way. Without any, all hold as they were given.
	Relaxations []Relaxation
	// Steps is how many interior-point steps the answer took.
	Steps int
}

// Solve returns the best portfolio. If the limits conflict, they give way in the order of GivingWay.
// An answer that fails its own check, of every limit and of the duality gap, is an error.
func Solve(p *Problem) (Solution, error) {
	t, err := newTask(p)
	if err != nil {
		return Solution{}, err
	}
	solution, err := t.solve()
	// A failure is nearly always a proven conflict. Otherwise the limits leave next to no room, which relax mends too.
	for i := 0; err != nil && i < len(margins); i++ {
		relaxed := *t
		relaxed.bounds, relaxed.relaxations = slices.Clone(t.bounds), slices.Clone(t.relaxations)
		if err = relaxed.relax(margins[i]); err == nil {
			solution, err = relaxed.solve()
		}
	}
	if err != nil {
		return Solution{}, fmt.Errorf("%w; widen the tightest limits", err)
	}
	return solution, nil
}

func (t *task) solve() (Solution, error) {
	best, err := t.sift()
	if err != nil {
		return Solution{}, err
	}
	return t.verify(best)
}

// task is a problem with its limits as they stand.
type task struct {
	*exposures
	spans       []span
	bounds      []bound
	relaxations []Relaxation
	// scale is the largest that a unit of trade adds to the objective or takes from it, and reach that of a measure.
	scale, reach float64
}

func newTask(p *Problem) (*task, error) {
	if err := p.validate(); err != nil {
		return nil, err
	}
	e, err := newExposures(p)
	if err != nil {
		return nil, err
	}
	t := &task{exposures: e, scale: math.SmallestNonzeroFloat32}
	for _, s := range p.Stocks {
		t.scale = max(t.scale, math.Abs(s.Alpha)+max(p.BuyCost, p.SellCost))
	}
	budget := t.fitStocks()
	t.bounds, t.reach = e.bounds(budget), e.reach(budget)
	return t, nil
}
