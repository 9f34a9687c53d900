package market

import "slices"

// Board is the part of an exchange whose trading rules a stock follows.
type Board int

// The boards.
const (
	MainBoard Board = iota
	ChiNext
	STAR
	Beijing
)

// Board returns where an A-share trades.
func (s Symbol) Board() Board {
	switch code := s.Code(); {
	case s.Exchange() == BJ:
		return Beijing
	case code >= 688_000 && code < 690_000:
		return STAR
	case code >= 300_000 && code < 310_000:
		return ChiNext
	}
	return MainBoard
}

var chiNextReform = MustDate("2020-08-24")

// Limits are the lowest and highest prices at which a stock may trade on a day.
type Limits struct{ Down, Up Fen }

// LimitsOn returns a stock's limits by the rules of its board on a day, rounded half up to the fen.
// It knows nothing of days without limits, such as a listing's first.
func LimitsOn(symbol Symbol, day Date, preClose Fen, st bool) Limits {
	percent := int64(10)
	switch board := symbol.Board(); {
	case board == Beijing:
		percent = 30
	case board == STAR, board == ChiNext && day >= chiNextReform:
		percent = 20
	case st:
		percent = 5
	}
	return Limits{Down: preClose.Scale(100-percent, 100), Up: preClose.Scale(100+percent, 100)}
}

// Lot says which sizes an order may have: Least shares, and more in steps of Step.
type Lot struct{ Least, Step int64 }

// Lot returns the sizes in which the stock trades.
func (s Symbol) Lot() Lot {
	if s.Board() == STAR {
		return Lot{Least: 200, Step: 1}
	}
	return Lot{Least: 100, Step: 100}
}

// Buy returns the largest purchase of at most so many shares.
func (l Lot) Buy(most int64) int64 {
	if most < l.Least {
		return 0
	}
	return most - most%l.Step
}

// Sell returns the largest sale of at most so many shares out of a holding. What a holding has beyond whole lots
// can only be sold in one piece.
func (l Lot) Sell(most, held int64) int64 {
	if most >= held {
		return held
	}
	if odd := held % l.Step; odd > 0 && most >= odd {
		return max(l.Buy(most), odd+l.Buy(most-odd))
	}
	return l.Buy(most)
}

type duty struct {
	from      Date
	buy, sell float64
}

var duties = []duty{
	{0, 0.004, 0.004},
	{MustDate("2001-11-16"), 0.002, 0.002},
	{MustDate("2005-01-24"), 0.001, 0.001},
	{MustDate("2007-05-30"), 0.003, 0.003},
	{MustDate("2008-04-24"), 0.001, 0.001},
	{MustDate("2008-09-19"), 0, 0.001},
	{MustDate("2023-08-28"), 0, 0.0005},
}

// StampDuty returns the tax on a day's purchases and sales, as a share of their value. It is right from mid-1998.
func StampDuty(day Date) (buy, sell float64) {
	for _, d := range slices.Backward(duties) {
		if day >= d.from {
			return d.buy, d.sell
		}
	}
	return 0, 0
}
