package panel

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// QuorumDays is how many calendar days back a day's number of stocks is compared; no holiday is as long.
// Whoever loads a panel loads that much more than the windows need.
const QuorumDays = 20

// MinQuorum keeps a few stray records from making a trading day where there is nothing to compare with.
const MinQuorum = 3

// ErrHistory is behind every error that more or better market data would mend.
var ErrHistory = errors.New("the history is incomplete")

type historyError struct{ error }

func (historyError) Is(target error) bool { return target == ErrHistory }

// Incomplete returns an error, with the given message, that is ErrHistory.
func Incomplete(format string, args ...any) error { return historyError{fmt.Errorf(format, args...)} }

// Calendar returns the trading days: those of the calendar dataset, and those on which a quorum of stocks has bars.
func (p *Panel) Calendar() market.Calendar { return p.calendar }

// Quorum returns how many stocks must have bars for a day to count: a fifth of the most on any recent day.
func (p *Panel) Quorum(day market.Date) int {
	most := 0
	for earlier := day - QuorumDays; earlier < day; earlier++ {
		most = max(most, len(p.Bars(earlier).Symbols))
	}
	return max(MinQuorum, most/5)
}

// HasQuorum reports whether enough stocks have daily bars on a day to show that the market was open.
func (p *Panel) HasQuorum(day market.Date) bool {
	stocks := len(p.Bars(day).Symbols)
	return stocks > 0 && stocks >= p.Quorum(day)
}

func (p *Panel) tradingDays() market.Calendar {
	listed := p.references[dataset.Calendar].table
	days := make(market.Calendar, 0, listed.Len()+len(p.bars))
	for row, isOpen := range listed.Ints("is_open") {
		if isOpen != 0 {
			days = append(days, listed.Date(row))
		}
	}
	fromCalendar := days
	for day := range maps.Keys(p.bars) {
		if !fromCalendar.Has(day) && p.HasQuorum(day) {
			days = append(days, day)
		}
	}
	slices.Sort(days)
	return days
}

// Days returns the n trading days that end on a day, or an error if any of them has no bars.
func (p *Panel) Days(end market.Date, n int) (market.Calendar, error) {
	if !p.calendar.Has(end) {
		if stocks := len(p.Bars(end).Symbols); stocks > 0 {
			return nil, Incomplete("only %d stocks have bars on %s, too few for a trading day; import the rest", stocks, end)
		}
		return nil, Incomplete("there are no daily bars for %s, and the calendar does not list it", end)
	}
	days := p.calendar.UpTo(end, n)
	hasBars := func(day market.Date) bool { return len(p.Bars(day).Symbols) > 0 }
	if !hasBars(end) {
		return nil, Incomplete("there are no daily bars for the trading day %s; import them", end)
	}
	first := slices.IndexFunc(days, hasBars)
	if slices.ContainsFunc(p.calendar.Between(days[0]-QuorumDays, days[0]), hasBars) { // a gap, and not the history's start
		first = 0
	}
	for _, day := range days[first:] {
		if !hasBars(day) {
			return nil, Incomplete("%s needs the daily bars of %s, a trading day that has none; import them", end, day)
		}
	}
	if have := len(days) - first; have < n {
		return nil, Incomplete("too little history for %s: it needs daily bars on %d trading days in a row, and has %d, from %s; import earlier ones",
			end, n, have, days[first])
	}
	return days, nil
}

// DaysWithin returns the trading days that end on a day: lookback of them, or all since the history began if
// those are at least required. A trading day without bars among them is an error.
func (p *Panel) DaysWithin(end market.Date, lookback, required int) (market.Calendar, error) {
	days := p.calendar.UpTo(end, lookback)
	hasBars := func(day market.Date) bool { return len(p.Bars(day).Symbols) > 0 }
	n := len(days)
	if first := slices.IndexFunc(days, hasBars); first > 0 && !slices.ContainsFunc(p.calendar.Between(days[0]-QuorumDays, days[0]), hasBars) {
		n -= first
	}
	return p.Days(end, max(n, required))
}
