package backtest

import (
	"slices"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/portfolio"
)

// session is one day of the market, as an order meets it.
type session struct {
	panel *panel.Panel
	date  market.Date
	bars  *panel.Bars
}

func newSession(p *panel.Panel, date market.Date) session { return session{p, date, p.Bars(date)} }

func (s session) row(symbol market.Symbol) (row int, traded bool) {
	return slices.BinarySearch(s.bars.Symbols, symbol)
}

// vwap returns the day's amount for its volume. Block trades can put that outside the day's range, where no
// order could have been filled, so it is held within it.
func (s session) vwap(row int) portfolio.Price {
	high, low := market.ToFen(s.bars.High[row]), market.ToFen(s.bars.Low[row])
	price := portfolio.Price{Amount: high + low + market.ToFen(s.bars.Close[row]), Shares: 3}
	if _, exact := s.bars.VWAP(row); exact {
		price = portfolio.Price{Amount: market.ToFen(s.bars.Amount[row]), Shares: int64(s.bars.Volume[row])}
	}
	shares := market.Fen(price.Shares)
	price.Amount = min(high*shares, max(low*shares, price.Amount))
	return price
}

// barred returns why a side cannot trade: the VWAP, to the fen, is at that side's limit.
func (s session) barred(row int, selling bool) Reason {
	switch price, limits := s.vwap(row).Of(1), portfolio.LimitsOf(s.panel, s.date, row); {
	case selling && price <= limits.Down:
		return LimitDown
	case !selling && price >= limits.Up:
		return LimitUp
	}
	return ""
}
