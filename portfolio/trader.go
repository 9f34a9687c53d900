package portfolio

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/market"
)

// Trader follows a strategy on its schedule.
type Trader struct {
	Strategy
	Rebalance string // config.Daily, Weekly or Monthly
	Costs     config.Costs
}

// Target is what to hold of a stock after the trade date.
type Target struct {
	Symbol       market.Symbol
	Held, Shares int64      // now, and after
	Price        market.Fen // the last close
	Weight       float64    // of Shares at that price, in the equity at the close
	Flag         Flag
}

// Decision is what to trade on a day.
type Decision struct {
	TradeDate market.Date
	// Targets has every stock that is held or to be bought, from the best score down.
	Targets []Target
	Notes
}

// Due reports whether the strategy trades on the day after a close: the first trading day of a week or a month,
// or any day while the account holds no stock.
func (t Trader) Due(d Day) bool {
	const aMonday = 4 // 1970-01-05
	switch next := d.TradeDate(); {
	case len(d.Account.Holdings) == 0:
		return true
	case t.Rebalance == config.Weekly:
		return (next-aMonday)/7 != (d.Date-aMonday)/7
	case t.Rebalance == config.Monthly:
		return next.MonthStart() != d.Date.MonthStart()
	}
	return true
}

// Decide turns the strategy's plan into shares, whether or not it is due. Orders are in lots, sell no more than is
// sellable, and at the day's closing prices need no more cash than there is, costs included.
func (t Trader) Decide(d Day) (Decision, error) {
	equity := d.Account.Equity()
	if equity <= 0 {
		return Decision{}, fmt.Errorf("on %s the account is worth %s yuan, so there is nothing to invest", d.Date, equity)
	}
	plan, err := t.Plan(d)
	if err != nil {
		return Decision{}, err
	}
	symbols := slices.Collect(maps.Keys(plan.Weights))
	for _, h := range d.Account.Holdings {
		if _, named := plan.Weights[h.Symbol]; !named {
			symbols = append(symbols, h.Symbol)
		}
	}
	slices.SortFunc(symbols, d.byRank)
	targets := make([]Target, len(symbols))
	for i, symbol := range symbols {
		if targets[i], err = d.target(symbol, plan, equity); err != nil {
			return Decision{}, err
		}
	}
	Tariff{t.Costs, d.TradeDate()}.fund(targets, d.Account.Cash)
	targets = slices.DeleteFunc(targets, func(t Target) bool { return t.Held == 0 && t.Shares == 0 })
	for i, target := range targets {
		targets[i].Weight = float64(market.Fen(target.Shares)*target.Price) / float64(equity)
	}
	return Decision{TradeDate: d.TradeDate(), Targets: targets, Notes: plan.Notes}, nil
}

// solverSlack is how far a weight may lie outside 0 to 1 by rounding.
const solverSlack = 1e-6

// target rounds an order towards no trade, except that a weight of less than half a lot sells out.
func (d Day) target(symbol market.Symbol, plan Plan, equity market.Fen) (Target, error) {
	h := d.Account.Holding(symbol)
	price, traded := d.Close(symbol)
	t := Target{Symbol: symbol, Held: h.Shares, Shares: h.Shares, Price: cmp.Or(price, h.Price), Flag: d.Fixed(h)}
	weight, named := plan.Weights[symbol]
	if !(weight >= -solverSlack && weight <= 1+solverSlack) {
		return t, fmt.Errorf("on %s the strategy gives %s a weight of %v", d.Date, symbol, weight)
	}
	if !named || !traded || t.Flag != "" {
		return t, nil
	}
	wanted, lot := int64(math.Round(weight*float64(equity)/float64(price))), symbol.Lot()
	if wanted >= h.Shares {
		if _, scored := d.Score(symbol); scored {
			t.Shares += lot.Buy(wanted - h.Shares)
		}
		return t, nil
	}
	if 2*wanted < min(lot.Least, h.Shares) {
		wanted = 0
	}
	if h.Shares-wanted > h.Sellable {
		t.Flag = NotSellable
	}
	t.Shares -= lot.Sell(min(h.Shares-wanted, h.Sellable), h.Shares)
	return t, nil
}

// fund cuts the purchases among the targets to what the cash and the sales pay for.
func (t Tariff) fund(targets []Target, cash market.Fen) {
	var purchases []Purchase
	var buying []*Target
	for i, target := range targets {
		if change := target.Shares - target.Held; change > 0 {
			purchases = append(purchases, Purchase{target.Symbol, change, Price{target.Price, 1}})
			buying = append(buying, &targets[i])
		} else {
			value := market.Fen(-change) * target.Price
			cash += value - t.Fees(value, true).Total()
		}
	}
	t.Afford(purchases, cash)
	for i, target := range buying {
		target.Shares = target.Held + purchases[i].Shares
	}
}
