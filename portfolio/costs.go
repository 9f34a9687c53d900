package portfolio

import (
	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/market"
)

// Fees are what a trade costs, each rounded half up to the fen.
type Fees struct {
	Commission market.Fen `json:"commission"`
	StampDuty  market.Fen `json:"stamp_duty"`
	Slippage   market.Fen `json:"slippage"`
}

// Total returns their sum.
func (f Fees) Total() market.Fen { return f.Commission + f.StampDuty + f.Slippage }

// Plus returns the fees of two trades.
func (f Fees) Plus(more Fees) Fees {
	return Fees{f.Commission + more.Commission, f.StampDuty + more.StampDuty, f.Slippage + more.Slippage}
}

// Tariff prices the trades of one day.
type Tariff struct {
	config.Costs
	Date market.Date
}

// Fees returns what it costs to buy or sell for so much.
func (t Tariff) Fees(value market.Fen, selling bool) Fees {
	if value == 0 {
		return Fees{}
	}
	fees := Fees{Commission: max(value.Times(t.Commission), market.ToFen(t.MinCommission)), Slippage: value.Times(t.Slippage)}
	if onPurchases, onSales := market.StampDuty(t.Date); t.StampDuty && selling {
		fees.StampDuty = value.Times(onSales)
	} else if t.StampDuty {
		fees.StampDuty = value.Times(onPurchases)
	}
	return fees
}

// Price is what so many shares cost. A VWAP is a day's amount for its volume, and so stays exact.
type Price struct {
	Amount market.Fen
	Shares int64
}

// Of returns the value of some shares, rounded half up.
func (p Price) Of(shares int64) market.Fen { return p.Amount.Scale(shares, p.Shares) }

// Purchase is an order to buy, in whole lots.
type Purchase struct {
	Symbol market.Symbol
	Shares int64
	Price  Price
}

// Afford cuts purchases to what the cash pays for, fees included. All shrink in proportion, down to whole lots;
// then each in turn gets one lot back if the rest of the cash allows.
func (t Tariff) Afford(purchases []Purchase, cash market.Fen) {
	cost := func(p Purchase, shares int64) market.Fen {
		value := p.Price.Of(shares)
		return value + t.Fees(value, false).Total()
	}
	var wanted market.Fen
	for _, p := range purchases {
		wanted += cost(p, p.Shares)
	}
	if wanted <= max(0, cash) {
		return
	}
	// Neither the least commission nor the rounding of a value and its three fees shrinks with an order.
	fixed := market.Fen(len(purchases)) * (market.ToFen(t.MinCommission) + 4)
	share := float64(max(0, cash-fixed)) / float64(wanted)
	cut := make([]int64, len(purchases))
	for i, p := range purchases {
		cut[i] = p.Symbol.Lot().Buy(int64(share * float64(p.Shares)))
		cash -= cost(p, cut[i])
	}
	for i, p := range purchases {
		lot := p.Symbol.Lot()
		more := min(p.Shares, max(lot.Least, cut[i]+lot.Step))
		if extra := cost(p, more) - cost(p, cut[i]); extra <= cash {
			cut[i], cash = more, cash-extra
		}
		purchases[i].Shares = cut[i]
	}
}
