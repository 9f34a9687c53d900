package optimise

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// Tolerance is the most by which an answer breaks a limit. It is also the most by which one falls short of the
	// best, as a share of the largest expected return.
	Tolerance = 1e-6
	// dust is less than a share is worth in any account.
	dust = 1e-10
)

// verify tidies an answer and checks it against the problem itself, trusting nothing that the solver worked out.
func (t *task) verify(o optimum) (Solution, error) {
	solution := Solution{Weights: o.weights, Relaxations: t.relaxations, Steps: o.steps}
	for i, s := range t.Stocks {
		weight, allowed := &solution.Weights[i], t.spans[i]
		for _, corner := range []float64{allowed.high, allowed.low, s.Held} {
			if math.Abs(*weight-corner) < dust {
				*weight = corner
			}
		}
		*weight = allowed.clamp(*weight)
		solution.Objective += s.Alpha*(*weight-s.Benchmark) - t.costOf(*weight-s.Held)
	}
	measures, risk := t.measure(solution.Weights)
	solution.TrackingError, solution.Turnover = measures[t.tracking], measures[t.turnover]
	for _, b := range t.bounds {
		if excess := math.Abs(b.excess(measures[b.measure])); !(excess <= Tolerance) {
			return Solution{}, fmt.Errorf("the optimiser's answer breaks the limit on %s %s by %.1e", b.limit, b.name, excess)
		}
	}
	gap := t.dualityGap(o, measures, risk)
	if !(gap <= Tolerance) {
		return Solution{}, fmt.Errorf("the optimiser's answer may fall short of the best by %.1e", gap)
	}
	solution.Gap = max(0, gap) * t.scale
	return solution, nil
}

func (p *Problem) costOf(trade float64) float64 { return max(p.BuyCost*trade, -p.SellCost*trade) }

// dualityGap bounds, in units of scale, what any portfolio within the limits gains over the answer. It holds for any
// prices: that gain is at most the price of the room left in each limit, plus what each stock could gain on its own
// once it pays those prices.
func (t *task) dualityGap(o optimum, measures, risk []float64) (gap float64) {
	prices, rewards := slices.Clone(o.prices), o.rewards[1:]
	prices[t.turnover] = max(0, prices[t.turnover])
	mostRisk := t.reach
	for _, b := range t.bounds {
		if b.limit == TrackingError {
			mostRisk = b.high
		}
		price, value := prices[b.measure], measures[b.measure]
		gap += max(price*(b.high-value), price*(b.low-value))
	}
	gap += mostRisk*length(rewards) + floats.Dot(rewards, risk)

	charges := make([]float64, len(t.Stocks))
	t.charge(charges, prices, rewards)
	for i, s := range t.Stocks {
		worth := func(weight float64) float64 {
			trade := weight - s.Held
			return (s.Alpha*trade-t.costOf(trade))/t.scale - charges[i]*trade - prices[t.turnover]*math.Abs(trade)
		}
		allowed := t.spans[i]
		gap += max(worth(allowed.low), worth(allowed.clamp(s.Held)), worth(allowed.high)) - worth(o.weights[i])
	}
	return gap
}
