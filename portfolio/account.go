package portfolio

import (
	"cmp"
	"slices"

	"github.com/dailyalpha/dailyalpha/market"
)

// Holding is an account's shares of one stock at a close.
type Holding struct {
	Symbol   market.Symbol
	Shares   int64      // more than 0
	Sellable int64      // on the next trading day
	Price    market.Fen // the last close, however long ago
	// Days counts the trading days since the shares last rose: 0 on the day of a purchase. Follow sets it.
	Days int
}

// Value returns what the shares are worth at their price.
func (h Holding) Value() market.Fen { return market.Fen(h.Shares) * h.Price }

// Account is what is held at a close.
type Account struct {
	Cash     market.Fen
	Holdings []Holding // in symbol order
	// Days counts the closes in a row, this one included, at which any stock was held. Follow sets it.
	Days int
}

// Equity returns the cash plus the holdings' value.
func (a Account) Equity() market.Fen {
	equity := a.Cash
	for _, h := range a.Holdings {
		equity += h.Value()
	}
	return equity
}

// Find returns a stock's place among the holdings, or where it would go.
func (a Account) Find(symbol market.Symbol) (i int, held bool) {
	return slices.BinarySearchFunc(a.Holdings, symbol, func(h Holding, s market.Symbol) int { return cmp.Compare(h.Symbol, s) })
}

// Holding returns what is held of a stock, which may be no shares.
func (a Account) Holding(symbol market.Symbol) Holding {
	if i, held := a.Find(symbol); held {
		return a.Holdings[i]
	}
	return Holding{Symbol: symbol}
}

// Follow counts the days on from the account at the close before, of which it reads only shares and days.
func (a *Account) Follow(earlier Account) {
	if a.Days = 0; len(a.Holdings) > 0 {
		a.Days = earlier.Days + 1
	}
	for i := range a.Holdings {
		h := &a.Holdings[i]
		if before := earlier.Holding(h.Symbol); h.Shares > before.Shares {
			h.Days = 0
		} else {
			h.Days = before.Days + 1
		}
	}
}
