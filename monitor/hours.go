package monitor

import (
	"slices"
	"time"

	"github.com/dailyalpha/dailyalpha/market"
)

const (
	// lateShift is how long alerts go on after the final is due.
	lateShift = 2 * time.Hour
	// daysAhead is how many trading days' shifts are announced, by which an alert can tell when an engine that is gone is needed.
	daysAhead = 40
)

// hours is the market's timetable at one moment.
type hours struct {
	now   time.Time
	today market.Date
	// calendar has the days known to trade. Where the calendar dataset is absent or has run out, those are only the
	// days that have had bars, so a holiday is never taken for a failure.
	calendar    market.Calendar
	finalWithin time.Duration
}

func newHours(now time.Time, calendar market.Calendar, open market.Date, finalWithin time.Duration) hours {
	if at, found := slices.BinarySearch(calendar, open); open != 0 && !found { // it has only minute bars so far
		calendar = slices.Insert(slices.Clone(calendar), at, open)
	}
	return hours{now, market.DateOf(now), calendar, finalWithin}
}

func (h hours) tradesToday() bool { return h.calendar.Has(h.today) }

func (h hours) knowsAhead() bool { return len(h.calendar.After(h.today, 1)) > 0 }

func lunch(day market.Date) (from, to time.Time) { return day.At(11, 30), day.At(13, 0) }

// tradedBy returns how much of a day's continuous trading lies before a time.
func tradedBy(day market.Date, t time.Time) time.Duration {
	part := func(from, to time.Time) time.Duration { return max(0, min(t.Sub(from), to.Sub(from))) }
	from, to := lunch(day)
	return part(day.Open(), from) + part(to, day.Close())
}

// phase names the part of the day.
func (h hours) phase() string {
	from, to := lunch(h.today)
	switch {
	case !h.tradesToday() && (h.knowsAhead() || h.today.IsWeekend()):
		return "holiday"
	case h.now.Before(h.today.Open()):
		return "before_open"
	case !h.now.Before(h.today.Close()):
		return "closed"
	case !h.tradesToday():
		return "unknown"
	case !h.now.Before(from) && h.now.Before(to):
		return "lunch"
	}
	return "trading"
}

// finalDue returns the last day whose final should be there by now, or 0.
func (h hours) finalDue() market.Date {
	for _, day := range slices.Backward(h.calendar.UpTo(h.today, 2)) {
		if h.now.After(day.Close().Add(h.finalWithin)) {
			return day
		}
	}
	return 0
}

// finalAwaited returns the day that has closed and whose final is not due yet, or 0. Past the calendar's end that is
// the next weekday, of which a feed of daily bars has shown nothing so far.
func (h hours) finalAwaited() market.Date {
	days := h.calendar.UpTo(h.today, 2)
	if len(days) > 0 {
		days = append(slices.Clone(days), h.calendar.NextOpen(days[len(days)-1]))
	}
	for _, day := range days {
		if since := h.now.Sub(day.Close()); since >= 0 && since <= h.finalWithin {
			return day
		}
	}
	return 0
}

// unaccounted returns the first weekday past the calendar's end on which the market would have opened by now, or 0.
func (h hours) unaccounted(patience time.Duration) market.Date {
	if len(h.calendar) == 0 {
		return 0
	}
	if next := h.calendar.NextOpen(h.calendar[len(h.calendar)-1]); h.now.After(next.Open().Add(patience)) {
		return next
	}
	return 0
}

// shift is a stretch of time in which alerts may fire: a morning, or an afternoon with the wait for its final.
type shift struct{ from, to time.Time }

// shifts returns the one under way, if any, and those to come.
func (h hours) shifts() []shift {
	var all []shift
	for _, day := range h.calendar.After(h.today-1, daysAhead) {
		from, to := lunch(day)
		all = append(all, shift{day.Open(), from}, shift{to, day.Close().Add(h.finalWithin + lateShift)})
	}
	return slices.DeleteFunc(all, func(s shift) bool { return !s.to.After(h.now) })
}

func (h hours) onDuty() bool {
	shifts := h.shifts()
	return len(shifts) > 0 && !h.now.Before(shifts[0].from)
}
