package optimise

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// GivingWay is the order in which limits are relaxed. Each gives way only by what could not be met with all those
// before it lifted. The last two yield to nothing but each other and what can be traded.
var GivingWay = []Limit{Turnover, Style, Industry, Members, TrackingError, StockWeight, Budget}

// A margin is added to the least relaxation that would do, so that the solver has an inside to work in.
// It is the least of these that is enough.
var margins = []float64{1e-5, 1e-4, 1e-3}

// Relaxation is a limit that gave way.
type Relaxation struct {
	Limit Limit
	// Name is the stock, industry or style. It is empty where the limit is on the whole, or on every stock.
	Name     string
	From, To float64
	// Against are the limits that it conflicted with.
	Against []Limit
}

// Conflict says what gave way to what, without the numbers.
func (r Relaxation) Conflict() string {
	against := make([]string, len(r.Against))
	for i, limit := range r.Against {
		against[i] = string(limit)
	}
	return fmt.Sprintf("the limit on %s gave way to: %s", strings.TrimSpace(string(r.Limit)+" "+r.Name), strings.Join(against, ", "))
}

// fitStocks sets the stocks' spans so that they can sum to the budget, which it returns.
func (t *task) fitStocks() (budget float64) {
	_, tradable := t.Problem.spans(math.Inf(1))
	budget, active := tradable.clamp(t.Budget), t.Limits.Stock
	if math.Abs(budget-t.Budget) > aim {
		t.note(Budget, "", t.Budget, budget, Trading)
	}
	fits := func(active float64) bool {
		_, total := t.Problem.spans(active)
		return math.Abs(total.excess(budget)) < aim/10
	}
	if !fits(active) {
		enough := max(1, 2*active)
		for !fits(enough) {
			enough *= 2
		}
		for enough-active > aim {
			if middle := (active + enough) / 2; fits(middle) {
				enough = middle
			} else {
				active = middle
			}
		}
		active = enough + margins[0]
		t.note(StockWeight, "", t.Limits.Stock, active, Budget, Trading)
	}
	var total span
	t.spans, total = t.Problem.spans(active)
	for i, s := range t.Stocks {
		if gap := -t.spans[i].excess(s.Benchmark); math.Abs(gap) > active+aim {
			t.note(StockWeight, s.Name, math.Copysign(active, gap), gap, Trading)
		}
		switch { // a budget at either end leaves one portfolio, and no inside
		case budget > total.high-aim/10:
			t.spans[i].low = t.spans[i].high
		case budget < total.low+aim/10:
			t.spans[i].high = t.spans[i].low
		}
	}
	return budget
}

func (t *task) note(limit Limit, name string, from, to float64, against ...Limit) {
	t.relaxations = append(t.relaxations, Relaxation{limit, name, from, to, against})
}

// relax takes the limits from the firmest on, and widens each by the least that lets it hold beside the firmer ones.
func (t *task) relax(margin float64) error {
	noise := 1e-12 / margin // a breach that is only rounding; a wider margin takes less for that
	for place, limit := range slices.Backward(GivingWay[:slices.Index(GivingWay, StockWeight)]) {
		if !slices.ContainsFunc(t.bounds, func(b bound) bool { return b.limit == limit }) {
			continue
		}
		firm := slices.DeleteFunc(slices.Clone(t.bounds), func(b bound) bool { return slices.Index(GivingWay, b.limit) < place })
		g := newProgram(t.exposures, t.spans, firm, t.reach)
		g.seekLeastExcess(limit, t.reach)
		nearest, err := g.solve(aim)
		if err != nil {
			return fmt.Errorf("finding how far the %s limit must give way: %w", limit, err)
		}
		measures, _ := t.measure(nearest.weights)
		against := t.binding(nearest, limit)
		for i := range t.bounds {
			b := &t.bounds[i]
			if excess := b.excess(measures[b.measure]); b.limit == limit && math.Abs(excess) > noise {
				edge := &b.high
				if excess < 0 {
					edge = &b.low
				}
				t.note(limit, b.name, *edge, *edge+excess+math.Copysign(margin, excess), against...)
				*edge += excess + math.Copysign(margin, excess)
			}
		}
	}
	return nil
}

// binding returns the other limits that have a price where one is broken least. Easing any would break it less.
func (t *task) binding(nearest optimum, broken Limit) []Limit {
	const priced = 1e-4
	binds := map[Limit]bool{TrackingError: nearest.rewards[0] > priced}
	for _, b := range t.bounds {
		binds[b.limit] = binds[b.limit] || math.Abs(nearest.prices[b.measure]) > priced
	}
	charges := make([]float64, len(t.Stocks))
	t.charge(charges, slices.Clone(nearest.prices), nearest.rewards[1:])
	onTurnover := nearest.prices[t.turnover]
	for i, s := range t.Stocks {
		low, high := t.spans[i].low, t.spans[i].high
		// Trading further from the holding pays the price of turnover, and trading back towards it saves that.
		if charges[i]+math.Copysign(onTurnover, high-s.Held) < -priced {
			binds[Trading], binds[StockWeight] = binds[Trading] || high == s.Ceiling, binds[StockWeight] || high != s.Ceiling
		}
		if charges[i]-math.Copysign(onTurnover, s.Held-low) > priced && low > 0 {
			binds[Trading], binds[StockWeight] = binds[Trading] || low == s.Floor, binds[StockWeight] || low != s.Floor
		}
	}
	against := slices.DeleteFunc(append(slices.Clone(GivingWay), Trading), func(l Limit) bool { return !binds[l] || l == broken })
	if len(against) == 0 { // only the ban on short sales is left
		return []Limit{Trading}
	}
	return against
}
