package optimise

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Limit is a kind of limit.
type Limit string

// The kinds of limit. Trading stands for the stocks' floors and ceilings.
const (
	Turnover      Limit = "turnover"
	Style         Limit = "style"
	Industry      Limit = "industry"
	Members       Limit = "members"
	TrackingError Limit = "tracking error"
	StockWeight   Limit = "stock"
	Budget        Limit = "budget"
	Trading       Limit = "what can be traded"
)

// span is the values from low to high.
type span struct{ low, high float64 }

func (s span) clamp(value float64) float64 { return min(max(value, s.low), s.high) }

// excess returns how far a value lies above the span, or as a negative number below it.
func (s span) excess(value float64) float64 { return value - s.clamp(value) }

// bound holds one measure within a span.
type bound struct {
	span
	limit   Limit
	name    string // of the industry or style
	measure int
}

// bounds returns the limits on measures. A side that has no limit is put out of reach.
func (e *exposures) bounds(budget float64) []bound {
	l := e.Limits
	var bounds []bound
	add := func(limit Limit, name string, measure int, low, high float64) {
		if finite(high) {
			bounds = append(bounds, bound{span{low, high}, limit, name, measure})
		}
	}
	add(Budget, "", e.budget, budget, budget)
	add(TrackingError, "", e.tracking, 0, l.TrackingError)
	if l.Members > 0 {
		add(Members, "", e.members, l.Members, max(budget, l.Members)+1)
	}
	for k, name := range e.Industries {
		add(Industry, name, k, -l.Industry, l.Industry)
	}
	for k, name := range e.Styles {
		add(Style, name, len(e.Industries)+k, -l.Style, l.Style)
	}
	add(Turnover, "", e.turnover, -1, l.Turnover)
	return bounds
}

// reach returns a number that no measure of any portfolio exceeds in size, with room to spare.
func (e *exposures) reach(budget float64) float64 {
	gross, largest, deviation := budget, 1.0, floats.Max(e.specific)
	for _, s := range e.Stocks {
		gross += s.Held + s.Benchmark
	}
	for f := range e.factors {
		most := 1.0
		if style := f - len(e.Industries); style >= 0 {
			most = floats.Norm(e.Exposures[style], math.Inf(1))
		}
		largest, deviation = max(largest, most), deviation+most*math.Sqrt(e.Covariance.At(f, f))
	}
	return 2 + gross*max(largest, deviation)
}

// spans returns the weights that each stock may take if it may differ from the benchmark by so much, and their sum.
// Where trading cannot get within that, the stock goes as near as it can.
func (p *Problem) spans(active float64) (spans []span, total span) {
	spans = make([]span, len(p.Stocks))
	for i, s := range p.Stocks {
		tradable := span{s.Floor, s.Ceiling}
		spans[i] = span{tradable.clamp(s.Benchmark - active), tradable.clamp(s.Benchmark + active)}
		total.low += spans[i].low
		total.high += spans[i].high
	}
	return spans, total
}
