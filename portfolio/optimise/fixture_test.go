package optimise

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// randomProblem draws a market, holdings of which some cannot trade, and limits that often conflict.
func randomProblem(seed uint64, stocks int) *Problem {
	random, inf := rand.New(rand.NewPCG(seed, 1)), math.Inf(1)
	p := &Problem{
		Stocks: make([]Stock, stocks), Budget: pick(random, 1, 1, 0.98),
		BuyCost: pick(random, 0, 0.001), SellCost: pick(random, 0, 0.002),
		Limits: Limits{
			TrackingError: pick(random, 0.005, 0.03, 0.06, inf), Turnover: pick(random, 0, 0.2, 0.6, 1.5, inf),
			Stock: pick(random, 0.01, 0.05, inf), Industry: pick(random, 0, 0.01, 0.03, inf),
			Style: pick(random, 0, 0.01, 0.5, inf), Members: pick(random, 0, 0.8, 1),
		},
	}
	for k := range 1 + random.IntN(min(30, stocks/3)) {
		p.Industries = append(p.Industries, fmt.Sprint("industry", k))
	}
	for k := range random.IntN(min(17, stocks/3)) {
		column := make([]float64, stocks)
		for i := range column {
			column[i] = random.NormFloat64()
		}
		p.Styles, p.Exposures = append(p.Styles, fmt.Sprint("style", k)), append(p.Exposures, column)
	}
	factors := len(p.Industries) + len(p.Styles)
	moves := mat.NewDense(factors, pick(random, 3, 2*factors), nil) // three days give a singular covariance
	moves.Apply(func(int, int, float64) float64 { return 0.08 * random.NormFloat64() }, moves)
	p.Covariance = mat.NewSymDense(factors, nil)
	p.Covariance.SymOuterK(1/float64(moves.RawMatrix().Cols), moves)

	benchmark, held := make([]float64, stocks), make([]float64, stocks)
	heldShare, stuckShare := pick(random, 0.1, 0.5, 1), pick(random, 0, 0.05, 0.3)
	for i := range stocks {
		if i%3 == 0 {
			benchmark[i] = math.Exp(random.NormFloat64())
		}
		if i == 0 || random.Float64() < heldShare {
			held[i] = benchmark[i] + 0.3*random.Float64()
		}
	}
	floats.Scale(1/floats.Sum(benchmark), benchmark)
	floats.Scale(pick(random, 0, 0.95, 1, 1)/floats.Sum(held), held)
	for i := range p.Stocks {
		s := Stock{
			Name: fmt.Sprint("stock", i), Alpha: 0.01 * random.NormFloat64(), Held: held[i], Benchmark: benchmark[i], Ceiling: 1,
			Industry: random.IntN(len(p.Industries)), SpecificVariance: 0.02 + 0.2*random.Float64(),
		}
		if random.Float64() < stuckShare {
			allowed := pick(random, span{s.Held, s.Held}, span{0, s.Held}, span{s.Held, 1}, span{0, 0})
			s.Floor, s.Ceiling = allowed.low, allowed.high
		}
		p.Stocks[i] = s
	}
	return p
}
