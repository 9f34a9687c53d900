package optimise

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dailyalpha/dailyalpha/internal/must"
)

// naive is a portfolio's active exposures and risk, by way of the stocks-by-stocks covariance.
type naive struct {
	loadings            *mat.Dense
	factors, covariance mat.VecDense // the latter with each stock
	trackingError       float64
}

func naively(p *Problem, weights []float64) *naive {
	n := &naive{loadings: mat.NewDense(len(weights), p.Covariance.SymmetricDim(), nil)}
	active := mat.NewVecDense(len(weights), nil)
	for i, s := range p.Stocks {
		active.SetVec(i, weights[i]-s.Benchmark)
		n.loadings.Set(i, s.Industry, 1)
		for k, column := range p.Exposures {
			n.loadings.Set(i, len(p.Industries)+k, column[i])
		}
	}
	var full mat.Dense
	full.Product(n.loadings, p.Covariance, n.loadings.T())
	for i, s := range p.Stocks {
		full.Set(i, i, full.At(i, i)+s.SpecificVariance)
	}
	n.factors.MulVec(n.loadings.T(), active)
	n.covariance.MulVec(&full, active)
	n.trackingError = math.Sqrt(mat.Dot(active, &n.covariance))
	return n
}

func TestEveryLimitHoldsOrIsReported(t *testing.T) {
	relaxed := 0
	for seed := range uint64(150) {
		p := randomProblem(seed, []int{9, 30, 100}[seed%3])
		s, err := Solve(p)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		relaxed += min(1, len(s.Relaxations))
		check := func(limit Limit, name string, value, low, high float64) {
			for _, r := range s.Relaxations {
				if r.Limit == limit && r.Name == name {
					low, high = min(low, r.To), max(high, r.To)
				} else if r.Limit == limit && r.Name == "" {
					low, high = -r.To, r.To
				}
			}
			if !(value >= low-Tolerance && value <= high+Tolerance) {
				t.Errorf("seed %d: %s %s is %v, outside %v to %v", seed, limit, name, value, low, high)
			}
		}
		var turnover, members float64
		for i, stock := range p.Stocks {
			if s.Weights[i] < stock.Floor || s.Weights[i] > stock.Ceiling {
				t.Errorf("seed %d: %+v is given %v", seed, stock, s.Weights[i])
			}
			check(StockWeight, stock.Name, s.Weights[i]-stock.Benchmark, -p.Limits.Stock, p.Limits.Stock)
			if turnover += math.Abs(s.Weights[i] - stock.Held); stock.Benchmark > 0 {
				members += s.Weights[i]
			}
		}
		n := naively(p, s.Weights)
		check(Budget, "", floats.Sum(s.Weights), p.Budget, p.Budget)
		check(Turnover, "", turnover, 0, p.Limits.Turnover)
		check(Members, "", members, p.Limits.Members, 2)
		check(TrackingError, "", n.trackingError, 0, p.Limits.TrackingError)
		for k, name := range p.Industries {
			check(Industry, name, n.factors.AtVec(k), -p.Limits.Industry, p.Limits.Industry)
		}
		for k, name := range p.Styles {
			check(Style, name, n.factors.AtVec(len(p.Industries)+k), -p.Limits.Style, p.Limits.Style)
		}
	}
	if relaxed < 20 || relaxed > 130 {
		t.Errorf("%d of the problems have conflicts, so one case is hardly tested", relaxed)
	}
}

func TestAnswersMeetTheKarushKuhnTuckerConditions(t *testing.T) {
	const near, flat = 1e-5, 1e-3
	solved := 0
	for seed := range uint64(120) {
		p := randomProblem(seed, 90)
		task := must.Get(newTask(p))
		o, err := task.sift()
		if err != nil {
			continue
		}
		solved++
		n, onTurnover := naively(p, o.weights), o.prices[task.turnover]
		measures, _ := task.measure(o.weights)
		for _, b := range task.bounds {
			price := o.prices[b.measure]
			if b.limit == TrackingError {
				price = o.rewards[0]
			}
			if price > flat && measures[b.measure] < b.high-near || price < -flat && measures[b.measure] > b.low+near {
				t.Errorf("seed %d: %+v has a price of %v at %v", seed, b, price, measures[b.measure])
			}
		}
		for i, s := range p.Stocks {
			slope := s.Alpha/task.scale - floats.Dot(n.loadings.RawRowView(i), o.prices[:task.factors]) - o.prices[task.budget] -
				o.rewards[0]*n.covariance.AtVec(i)/max(near, n.trackingError)
			if s.Benchmark > 0 {
				slope -= o.prices[task.members]
			}
			slopeAt := func(weight float64) float64 {
				if weight > s.Held {
					return slope - onTurnover - p.BuyCost/task.scale
				}
				return slope + onTurnover + p.SellCost/task.scale
			}
			more, less := o.weights[i]+near, o.weights[i]-near
			if more < task.spans[i].high && slopeAt(more) > flat || less > task.spans[i].low && slopeAt(less) < -flat {
				t.Errorf("seed %d: %+v at %v has slopes of %v and %v", seed, s, o.weights[i], slopeAt(less), slopeAt(more))
			}
		}
	}
	if solved < 20 {
		t.Errorf("only %d problems were free of conflicts", solved)
	}
}

func TestALittleLessRelaxationWouldNotDo(t *testing.T) {
	tried := 0
	for seed := range uint64(100) {
		p := randomProblem(seed, 60)
		relaxations := must.Get(Solve(p)).Relaxations
		if len(relaxations) != 1 || relaxations[0].Limit != Turnover {
			continue
		}
		tried++
		for change, feasible := range map[float64]bool{0: true, -3 * margins[0]: false} {
			p.Limits.Turnover = relaxations[0].To + change
			if got := must.Get(Solve(p)).Relaxations; (got == nil) != feasible {
				t.Errorf("seed %d: a turnover of %v leads to %+v", seed, p.Limits.Turnover, got)
			}
		}
	}
	if tried < 5 {
		t.Errorf("only %d problems needed more turnover and nothing else", tried)
	}
}

func TestAShortlistGivesTheAnswerOfTheWholeMarket(t *testing.T) {
	for seed := range uint64(6) {
		p := randomProblem(seed, 1200)
		p.Limits = Limits{TrackingError: []float64{0.008, 0.05}[seed%2], Turnover: 2, Stock: 0.1, Industry: 0.03, Style: 0.3, Members: 0.5}
		for i := range p.Stocks {
			p.Stocks[i].Floor, p.Stocks[i].Ceiling = 0, 1
		}
		task := must.Get(newTask(p))
		whole, sifted := must.Get(task.verify(must.Get(task.seekReturn(task.spans, aim)))), must.Get(Solve(p))
		if math.Abs(whole.Objective-sifted.Objective) > 1e-8 {
			t.Errorf("seed %d: %v, and from a shortlist %v", seed, whole.Objective, sifted.Objective)
		}
	}
}
