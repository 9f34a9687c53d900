package optimise

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dailyalpha/dailyalpha/internal/must"
)

// pair has two uncorrelated stocks, each half of the benchmark and of the holdings, and in an industry of its own.
// Moving a weight of a from the second to the first earns 0.02a, trades 2a, and has a tracking error of a/2.
func pair() *Problem {
	return &Problem{
		Stocks: []Stock{
			{Name: "good", Alpha: 0.01, Held: 0.5, Benchmark: 0.5, Ceiling: 1, SpecificVariance: 0.09},
			{Name: "bad", Alpha: -0.01, Held: 0.5, Benchmark: 0.5, Ceiling: 1, SpecificVariance: 0.16, Industry: 1},
		},
		Industries: []string{"banks", "steel"}, Styles: []string{"size"}, Exposures: [][]float64{{2, -2}},
		Covariance: mat.NewSymDense(3, nil), Budget: 1, Limits: NoLimits(),
	}
}

func TestEachLimitStopsTheTiltWhereWorkedOutByHand(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Problem)
		good   float64
	}{
		"long only":      {func(*Problem) {}, 1},
		"tracking error": {func(p *Problem) { p.Limits.TrackingError = 0.06 }, 0.62},
		"factor risk":    {func(p *Problem) { p.Limits.TrackingError = 0.13; p.Covariance.SetSym(2, 2, 0.09) }, 0.6},
		"turnover":       {func(p *Problem) { p.Limits.Turnover = 0.3 }, 0.65},
		"stock":          {func(p *Problem) { p.Limits.Stock = 0.01 }, 0.51},
		"industry":       {func(p *Problem) { p.Limits.Industry = 0.03 }, 0.53},
		"style":          {func(p *Problem) { p.Limits.Style = 0.2 }, 0.55},
		"members":        {func(p *Problem) { p.Limits.Members, p.Stocks[0].Benchmark, p.Stocks[1].Benchmark = 0.3, 0, 1 }, 0.7},
		"costs":          {func(p *Problem) { p.BuyCost, p.SellCost = 0.01, 0.011 }, 0.5},
		"unsellable":     {func(p *Problem) { p.Stocks[1].Floor = 0.4 }, 0.6},
		"unbuyable":      {func(p *Problem) { p.Stocks[0].Ceiling = 0.5 }, 0.5},
	} {
		p := pair()
		c.change(p)
		if got := must.Get(Solve(p)); !floats.EqualApprox(got.Weights, []float64{c.good, 1 - c.good}, 1e-7) || got.Relaxations != nil {
			t.Errorf("%s: got %+v, want %v in the first", name, got, c.good)
		}
	}
}

func TestConflictingLimitsGiveWayInOrderAndByTheLeast(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Problem)
		want   []Relaxation
	}{
		"turnover before tracking error": {
			func(p *Problem) { p.Limits.Turnover, p.Limits.TrackingError = 0.1, 0.05 },
			[]Relaxation{{Turnover, "", 0.1, 0.4, []Limit{TrackingError, Budget}}},
		},
		"turnover before the tightest of the others": {
			func(p *Problem) { p.Limits.Turnover, p.Limits.Industry, p.Limits.Style = 0.1, 0.2, 0.2 },
			[]Relaxation{{Turnover, "", 0.1, 0.5, []Limit{Style}}},
		},
		"all before what cannot be sold": {
			func(p *Problem) { p.Stocks[1].Floor, p.Limits.TrackingError, p.Limits.Style = 0.7, 0.05, 0.5 },
			[]Relaxation{{TrackingError, "", 0.05, 0.1, []Limit{Budget, Trading}}, {Style, "size", -0.5, -0.8, []Limit{Budget, Trading}}},
		},
		"a frozen stock, and then the rest to make room": {
			func(p *Problem) { p.Stocks[1].Floor, p.Limits.Stock = 0.8, 0.1 },
			[]Relaxation{{StockWeight, "", 0.1, 0.3, []Limit{Budget, Trading}}},
		},
		"cash that nothing can take": {
			func(p *Problem) { p.Stocks[0].Ceiling, p.Stocks[1].Ceiling = 0.2, 0.7 },
			[]Relaxation{{Budget, "", 1, 0.9, []Limit{Trading}}},
		},
	} {
		p := pair()
		p.Stocks[0].Held, p.Stocks[1].Held = 0.2, 0.8
		c.change(p)
		got := must.Get(Solve(p)).Relaxations
		if !slices.EqualFunc(got, c.want, func(a, b Relaxation) bool {
			return a.Conflict() == b.Conflict() && a.From == b.From && math.Abs(a.To-b.To) < 2*margins[0]
		}) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestTheSameProblemGivesTheSameBits(t *testing.T) {
	if a, b := must.Get(Solve(randomProblem(3, 1000))), must.Get(Solve(randomProblem(3, 1000))); !reflect.DeepEqual(a, b) {
		t.Error("two solutions differ")
	}
}

func TestAWrongAnswerIsRefused(t *testing.T) {
	p := pair()
	p.Limits.TrackingError = 0.06
	task := must.Get(newTask(p))
	for want, good := range map[string]float64{"breaks the limit on tracking error": 0.6201, "fall short of the best": 0.6199} {
		answer := must.Get(task.sift())
		answer.weights = []float64{good, 1 - good}
		if _, err := task.verify(answer); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestBadProblemsAreRefused(t *testing.T) {
	for want, change := range map[string]func(*Problem){
		"no stocks":         func(p *Problem) { p.Stocks = nil },
		"Name:bad":          func(p *Problem) { p.Stocks[1].Alpha = math.NaN() },
		"style size":        func(p *Problem) { p.Exposures[0][0] = math.Inf(1) },
		"2 industries":      func(p *Problem) { p.Covariance = mat.NewSymDense(2, nil) },
		"semi-definite":     func(p *Problem) { p.Covariance.SetSym(0, 1, 0.1) },
		"must not be negat": func(p *Problem) { p.Limits.Style = math.NaN() },
		"budget":            func(p *Problem) { p.Budget = 0 },
	} {
		p := pair()
		change(p)
		if _, err := Solve(p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
