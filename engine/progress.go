package engine

import (
	"maps"
	"slices"
	"time"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// patienceDays is how long, in calendar days, a past day without a final may still get one.
const patienceDays = 45

// Progress is what a live engine must remember across a restart, beside its data and offsets.
type Progress struct {
	Since market.Date `json:"since,omitzero"` // the first day that the feed opened
	Day   market.Date `json:"day,omitzero"`   // the open day
	// Days has the recent and coming days for which the feed has brought bars.
	Days map[market.Date]*DayProgress `json:"days,omitempty"`
}

// DayProgress is one day's part of Progress.
type DayProgress struct {
	Fed    int      `json:"fed"`              // how many bars the feed has brought
	Scored []string `json:"scored,omitempty"` // the signals that have a final
	// Unfolded says that finals come from minute bars, and that some have arrived since they were last summed.
	Unfolded bool `json:"unfolded,omitempty"`
	Folded   bool `json:"folded,omitempty"` // they have been summed at least once

	lastBar, lastMinuteBar time.Time
	tried                  int // the value of Live.changes at the last attempt at a final
}

// Progress returns the state to store with the records received so far. It is valid until the next call.
func (l *Live) Progress() Progress { return l.progress }

// Oldest returns the earliest day that may still be scored, or 0 before any day has opened.
func (l *Live) Oldest() market.Date {
	oldest := l.progress.Day
	for day := range l.progress.Days {
		if day < oldest && len(l.Owed(day)) > 0 && l.hasQuorum(day) {
			oldest = day
		}
	}
	return oldest
}

// dayProgress returns a day's entry. A day too old to be scored gets one that is thrown away.
func (l *Live) dayProgress(day market.Date) *DayProgress {
	state := l.progress.Days[day]
	if state == nil {
		state = &DayProgress{}
		if !l.tooOld(day) {
			l.progress.Days[day] = state
		}
	}
	return state
}

func (l *Live) tooOld(day market.Date) bool {
	return day < max(l.progress.Since, l.progress.Day-patienceDays)
}

// hasQuorum reports whether the feed has brought bars of enough stocks to show that a day is real.
func (l *Live) hasQuorum(day market.Date) bool {
	quorum := max(l.panel.Quorum(day), l.usualQuorum)
	if l.progress.Days[day].Fed < quorum {
		return false
	}
	return len(l.panel.Bars(day).Symbols) >= quorum ||
		slices.ContainsFunc(l.panel.Minutes(day), func(minute *dataset.Table) bool { return minute.Len() >= quorum })
}

// coming returns the days after the open one that have a quorum, in order.
func (l *Live) coming() market.Calendar {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l.progress.Days)), func(day market.Date) bool {
		return day <= l.progress.Day || !l.hasQuorum(day)
	})
}
