package targets

import (
	"fmt"
	"math"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/portfolio"
)

// No account has this many yuan, or shares of one stock. The limits keep sums of fen within 64 bits.
const mostCash, mostShares = 1e13, 1e11

// Holdings are one account's records of the holdings dataset, sorted. Each date's are all that it held at that close.
type Holdings struct{ *dataset.Table }

// asOf returns the records of the last date that is not after a day. There may be none.
func (h Holdings) asOf(day market.Date) Holdings {
	known := h.Between(0, day)
	if known.Len() == 0 {
		return Holdings{known}
	}
	return Holdings{known.Between(known.Date(known.Len()-1), day)}
}

// check returns what is wrong with one date's records. Cash must be there even if it is 0, as it shows that they are whole.
func (h Holdings) check() error {
	shares, sellable, hasCash := h.Numbers("shares"), h.Numbers("sellable"), false
	for row, code := range h.Ints("symbol") {
		switch symbol, count := market.Symbol(code), shares[row]; {
		case symbol == market.Cash && (count < 0 || count > mostCash):
			return fmt.Errorf("on %s the cash is %.2f yuan; it must be from 0 to %g", h.Date(row), count, mostCash)
		case symbol == market.Cash:
			hasCash = true
		case !isCount(count, mostShares):
			return fmt.Errorf("on %s %s has %v shares; they must be a whole number from 0 to %g", h.Date(row), symbol, count, mostShares)
		case !math.IsNaN(sellable[row]) && !isCount(sellable[row], count):
			return fmt.Errorf("on %s %s has %v sellable shares; they must be a whole number from 0 to its %.0f", h.Date(row), symbol, sellable[row], count)
		}
	}
	if !hasCash {
		return fmt.Errorf("the holdings of %s have no CASH row, so they may be incomplete; send one, last, even if it is 0", h.Date(0))
	}
	return nil
}

func isCount(value, most float64) bool {
	return value >= 0 && value <= most && value == math.Trunc(value)
}

// account returns one date's records without prices or ages.
func (h Holdings) account() (a portfolio.Account) {
	shares, sellable := h.Numbers("shares"), h.Numbers("sellable")
	for row, code := range h.Ints("symbol") {
		if symbol := market.Symbol(code); symbol == market.Cash {
			a.Cash = market.ToFen(shares[row])
		} else if shares[row] > 0 {
			holding := portfolio.Holding{Symbol: symbol, Shares: int64(shares[row]), Sellable: int64(shares[row])}
			if !math.IsNaN(sellable[row]) {
				holding.Sellable = int64(sellable[row])
			}
			a.Holdings = append(a.Holdings, holding)
		}
	}
	return a
}

// through follows the account over some closes, which gives its holdings their ages, and returns it at the last.
func (h Holdings) through(days market.Calendar) (a portfolio.Account) {
	for _, day := range days {
		earlier := a
		a = h.asOf(day).account()
		a.Follow(earlier)
	}
	return a
}
