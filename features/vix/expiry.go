package vix

import (
	"math"
	"slices"
)

// Quote is an option's price. Price is NaN where there is none.
type Quote struct {
	Price   float64
	ZeroBid bool
}

// Strike is the call and the put at one strike.
type Strike struct {
	Strike    float64
	Call, Put Quote
}

// Expiry is the options that expire together.
type Expiry struct {
	Years   float64
	Rate    float64  // a fraction a year, compounded continuously
	Strikes []Strike // in ascending order
}

// Moments are what an expiry's prices imply about the log return until then.
type Moments struct{ Years, Variance, Skewness float64 }

func (q Quote) isUsable() bool { return !q.ZeroBid && !math.IsNaN(q.Price) }

func (s Strike) hasBoth() bool { return s.Call.isUsable() && s.Put.isUsable() }

// Moments returns the variance a year and the skewness. ok is false unless there are a call and a put at one strike
// not above the forward, a put below it and a call above it, and the variance is positive.
func (e Expiry) Moments() (m Moments, ok bool) {
	growth := math.Exp(e.Rate * e.Years)
	forward, nearest := math.NaN(), math.Inf(1)
	for _, s := range e.Strikes {
		if gap := s.Call.Price - s.Put.Price; s.hasBoth() && math.Abs(gap) < nearest {
			forward, nearest = s.Strike+growth*gap, math.Abs(gap)
		}
	}
	centre := -1
	for i, s := range e.Strikes {
		if s.Strike <= forward && s.hasBoth() {
			centre = i
		}
	}
	if centre < 0 {
		return Moments{}, false
	}
	at := e.Strikes[centre]
	puts := e.wing(centre, -1, func(s Strike) Quote { return s.Put })
	calls := e.wing(centre, +1, func(s Strike) Quote { return s.Call })
	if len(puts) == 0 || len(calls) == 0 {
		return Moments{}, false
	}
	slices.Reverse(puts)
	strip := slices.Concat(puts, []priced{{at.Strike, (at.Call.Price + at.Put.Price) / 2}}, calls)

	var sum, second, third float64
	for i, option := range strip {
		below, above := max(i-1, 0), min(i+1, len(strip)-1)
		width := (strip[above].strike - strip[below].strike) / float64(above-below)
		u, l := growth*option.price*width/(option.strike*option.strike), math.Log(option.strike/forward)
		sum, second, third = sum+u, second+2*(1-l)*u, third+3*(2*l-l*l)*u
	}
	g, l := forward/at.Strike-1, math.Log(at.Strike/forward)
	p1, p2, p3 := -sum+l+g, second+l*l+2*l*g, third+l*l*l+3*l*l*g
	m = Moments{Years: e.Years, Variance: (2*sum - g*g) / e.Years, Skewness: (p3 - 3*p1*p2 + 2*p1*p1*p1) / math.Pow(p2-p1*p1, 1.5)}
	return m, m.Variance > 0 && p2 > p1*p1
}

type priced struct{ strike, price float64 }

// wing walks away from the centre. It skips options without a price or a bid, and stops at two zero bids in a row.
func (e Expiry) wing(centre, direction int, side func(Strike) Quote) []priced {
	var options []priced
	for i, zeroBids := centre+direction, 0; i >= 0 && i < len(e.Strikes) && zeroBids < 2; i += direction {
		switch quote := side(e.Strikes[i]); {
		case quote.ZeroBid:
			zeroBids++
		case quote.isUsable():
			options, zeroBids = append(options, priced{e.Strikes[i].Strike, quote.Price}), 0
		}
	}
	return options
}
