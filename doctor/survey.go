package doctor

import (
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
)

// survey follows each stock through the history. A suspended stock comes back at its last close, unless it paid a
// dividend meanwhile, and one whose bars were lost hardly ever does. That tells the two apart.
type survey struct {
	days   []*day
	stocks map[market.Symbol]*lastBar
	rises  []rise
	latest *day // the last trading day with bars
}

// day is a date that has bars, or that the calendar lists.
type day struct {
	date    market.Date
	stocks  int
	trading bool        // by the calendar, or by a quorum of bars
	chain   panel.Links // of the stocks that traded on the day before too
	// Of the stocks that traded on the day before and not on this one, without a record that says so:
	left     int
	returned panel.Links
	joined   int  // stocks with their first bar, although they were listed earlier or nobody knows when
	before   *day // the last earlier trading day with bars
}

type lastBar struct {
	close  float64
	on     *day
	leftOn *day // nil unless it is absent, and no record said so
}

// rise is a pre_close above the last close. Dividends and splits only ever lower it.
type rise struct {
	symbol market.Symbol
	date   market.Date
}

func (s *survey) add(p *panel.Panel, date market.Date) {
	bars, before := p.Bars(date), s.latest
	today := &day{date: date, stocks: len(bars.Symbols), trading: p.Calendar().Has(date), before: before}
	if today.trading || today.stocks > 0 {
		s.days = append(s.days, today)
	}
	if !today.trading || today.stocks == 0 {
		return
	}
	for row, symbol := range bars.Symbols {
		last := s.stocks[symbol]
		if last == nil {
			last = &lastBar{}
			s.stocks[symbol] = last
			if listed, known := p.Listing(symbol, date); before != nil && (!known || listed <= before.date) {
				today.joined++
			}
		} else {
			s.link(today, symbol, bars.PreClose[row], last)
		}
		*last = lastBar{close: bars.Close[row], on: today}
	}
	for symbol, last := range s.stocks {
		if last.on == before && !features.IsSuspended(p, date, symbol) {
			last.leftOn = today
			today.left++
		}
	}
	s.latest = today
}

func (s *survey) link(today *day, symbol market.Symbol, preClose float64, last *lastBar) {
	links := &panel.Links{}
	if last.on == today.before {
		links = &today.chain
	} else if last.leftOn != nil {
		links = &last.leftOn.returned
	}
	if links.Add(preClose, last.close) && preClose > last.close {
		s.rises = append(s.rises, rise{symbol, today.date})
	}
}
