package market

import "slices"

// LongestMonth is the most trading days that a month has.
const LongestMonth = 23

// Calendar is a list of trading days in ascending order.
type Calendar []Date

// Has reports whether d is a trading day.
func (c Calendar) Has(d Date) bool {
	_, found := slices.BinarySearch(c, d)
	return found
}

// Between returns the trading days from one date to another, both included.
func (c Calendar) Between(from, to Date) Calendar {
	start, _ := slices.BinarySearch(c, from)
	end, _ := slices.BinarySearch(c, to+1)
	return c[start:max(start, end)]
}

// UpTo returns the last n trading days not after d, or as many as there are.
func (c Calendar) UpTo(d Date, n int) Calendar {
	days := c.Between(0, d)
	return days[max(0, len(days)-n):]
}

// After returns the first n trading days after d, or as many as there are.
func (c Calendar) After(d Date, n int) Calendar {
	days := c.Between(d+1, MaxDate)
	return days[:min(n, len(days))]
}

// NextOpen returns the first trading day after d, or the next weekday where the calendar has ended.
func (c Calendar) NextOpen(d Date) Date {
	if next := c.After(d, 1); len(next) == 1 {
		return next[0]
	}
	for d++; d.IsWeekend(); {
		d++
	}
	return d
}

// EndsMonth reports whether the market next opens in a later month than d's.
func (c Calendar) EndsMonth(d Date) bool { return c.NextOpen(d) > d.MonthEnd() }
