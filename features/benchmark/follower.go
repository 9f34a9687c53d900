package benchmark

import (
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
)

// Follower answers as its Index does, for many days of data that does not change meanwhile.
// A stand-in is slow to choose and lasts a month, so it is chosen once.
type Follower struct {
	Index
	last  Basket
	month market.Date
}

// Members is Index.Members.
func (f *Follower) Members(p *panel.Panel, day market.Date) (_ Basket, err error) {
	if !f.last.StandIn || day.MonthStart() != f.month || p.IndexSnapshot(f.Code, day).Len() > 0 {
		f.last, err = f.Index.Members(p, day)
		f.month = day.MonthStart()
	}
	return f.last, err
}

// On is Index.On.
func (f *Follower) On(p *panel.Panel, day market.Date) (Basket, error) {
	b, err := f.Members(p, day)
	if err != nil {
		return Basket{}, err
	}
	return f.drift(b, p, day)
}
