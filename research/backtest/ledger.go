package backtest

import (
	"cmp"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/portfolio"
)

// ledger keeps an account in whole shares and fen.
type ledger struct {
	portfolio.Account
	rules   config.Portfolio
	idle    map[market.Symbol]int // for how many trading days a holding has not traded
	entries []Entry
}

func newLedger(rules config.Portfolio) *ledger {
	return &ledger{Cash: market.ToFen(rules.Capital), rules: rules, idle: map[market.Symbol]int{}}
}

// advance goes from one close to the next, trading towards the targets, and returns the day's entries.
// What is not filled lapses.
func (l *ledger) advance(s session, targets []portfolio.Target) []Entry {
	earlier, first := l.Account, len(l.entries)
	l.Holdings = slices.Clone(l.Holdings)
	l.applyActions(s)
	l.trade(s, l.ordersFor(s, targets))
	l.mark(s)
	l.Follow(earlier)
	return l.entries[first:]
}

// post is the only thing that changes shares or cash. New shares cannot be sold until mark has closed the day.
func (l *ledger) post(e Entry) {
	l.entries, l.Cash = append(l.entries, e), l.Cash+e.Cash
	i, held := l.Find(e.Symbol)
	if !held {
		l.Holdings = slices.Insert(l.Holdings, i, portfolio.Holding{Symbol: e.Symbol})
	}
	l.Holdings[i].Shares += e.Shares
	if e.Kind != Buy {
		l.Holdings[i].Sellable += e.Shares
	}
}

// applyActions keeps each holding's value where pre_close is not the last close: it becomes as many whole shares
// as it buys at pre_close, and the rest is cash.
func (l *ledger) applyActions(s session) {
	for _, h := range l.Holdings {
		row, traded := s.row(h.Symbol)
		if !traded {
			continue
		}
		if preClose := market.ToFen(s.bars.PreClose[row]); preClose != h.Price {
			l.post(Entry{
				Date: s.date, Symbol: h.Symbol, Kind: CorporateAction, Price: portfolio.Price{Amount: preClose, Shares: 1},
				Shares: int64(h.Value()/preClose) - h.Shares, Cash: h.Value() % preClose,
			})
		}
	}
}

// ordersFor returns an unfilled entry for each change. On an ex-date an order keeps its value, as a holding does.
func (l *ledger) ordersFor(s session, targets []portfolio.Target) []Entry {
	var orders []Entry
	for _, t := range targets {
		if t.Shares == t.Held {
			continue
		}
		shares, held := max(t.Shares-t.Held, t.Held-t.Shares), l.Holding(t.Symbol).Shares
		if row, traded := s.row(t.Symbol); traded {
			shares = shares * int64(t.Price) / int64(market.ToFen(s.bars.PreClose[row]))
		}
		o := Entry{Date: s.date, Symbol: t.Symbol, Kind: Sell, Price: portfolio.Price{Amount: t.Price, Shares: 1}}
		switch lot := t.Symbol.Lot(); {
		case t.Shares > t.Held:
			o.Kind, o.Ordered = Buy, lot.Buy(shares)
		case t.Shares == 0:
			o.Ordered = held
		default:
			o.Ordered = lot.Sell(shares, held)
		}
		if o.Ordered > 0 {
			orders = append(orders, o)
		}
	}
	return orders
}

// trade sells first, as the day's proceeds may be spent at once, and then buys what the cash allows.
func (l *ledger) trade(s session, orders []Entry) {
	tariff := portfolio.Tariff{Costs: l.rules.Costs, Date: s.date}
	var buys []Entry
	var purchases []portfolio.Purchase
	for _, o := range orders {
		if shares := l.admit(s, &o); o.Kind == Sell {
			l.post(filled(o, shares, tariff))
		} else {
			buys, purchases = append(buys, o), append(purchases, portfolio.Purchase{Symbol: o.Symbol, Shares: shares, Price: o.Price})
		}
	}
	tariff.Afford(purchases, l.Cash)
	for i, o := range buys {
		if purchases[i].Shares < o.Ordered {
			o.Blocked = cmp.Or(o.Blocked, NoCash)
		}
		l.post(filled(o, purchases[i].Shares, tariff))
	}
}

// admit prices an order, and returns how many of its shares the market takes.
func (l *ledger) admit(s session, o *Entry) int64 {
	row, traded := s.row(o.Symbol)
	if !traded {
		o.Blocked = Suspended
		return 0
	}
	o.Price = s.vwap(row)
	if o.Blocked = s.barred(row, o.Kind == Sell); o.Blocked != "" {
		return 0
	}
	h, lot := l.Holding(o.Symbol), o.Symbol.Lot()
	most := min(o.Ordered, int64(s.bars.Volume[row]*l.rules.VolumeShare+1e-6))
	shares := lot.Buy(most)
	if o.Kind == Sell {
		shares = lot.Sell(min(most, h.Sellable), h.Shares)
	}
	switch {
	case o.Kind == Sell && h.Sellable < o.Ordered:
		o.Blocked = NotSellable
	case shares < o.Ordered:
		o.Blocked = VolumeCap
	}
	return shares
}

func filled(o Entry, shares int64, tariff portfolio.Tariff) Entry {
	o.Value = o.Price.Of(shares)
	o.Fees = tariff.Fees(o.Value, o.Kind == Sell)
	o.Shares, o.Cash = shares, -o.Value-o.Fees.Total()
	if o.Kind == Sell {
		o.Shares, o.Cash = -shares, o.Value-o.Fees.Total()
	}
	return o
}

// mark closes the day. The bars cannot tell a delisting from a long suspension without looking ahead,
// so a holding stays at its last close until it has been idle too long.
func (l *ledger) mark(s session) {
	for i, h := range l.Holdings {
		if row, traded := s.row(h.Symbol); traded {
			l.Holdings[i].Price, l.Holdings[i].Sellable = market.ToFen(s.bars.Close[row]), h.Shares
			delete(l.idle, h.Symbol)
		} else if h.Shares > 0 {
			l.wait(s.date, h)
		}
	}
	l.Holdings = slices.DeleteFunc(l.Holdings, func(h portfolio.Holding) bool { return h.Shares == 0 })
}

func (l *ledger) wait(date market.Date, h portfolio.Holding) {
	if l.idle[h.Symbol]++; l.idle[h.Symbol] < l.rules.Delisting.AfterDays {
		return
	}
	delete(l.idle, h.Symbol)
	l.post(Entry{
		Date: date, Symbol: h.Symbol, Kind: WriteOff, Price: portfolio.Price{Amount: h.Price, Shares: 1},
		Shares: -h.Shares, Value: h.Value(), Cash: h.Value().Times(l.rules.Delisting.Recovery),
	})
}
