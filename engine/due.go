package engine

import (
	"maps"
	"slices"
	"time"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Task is the next thing for a live driver to do.
type Task struct {
	// Opens is set when a new day begins: the driver loads that day's history and may change models. Nothing else is set.
	Opens market.Date
	// Otherwise the driver scores View for Signals, and tells Scored of each final that it has.
	View    View
	Signals []string
	// Folded has daily bars that the engine has summed from minute bars, to be stored with the runs. It may be nil.
	Folded *dataset.Table
}

// Expectant reports whether something is due as soon as a thorough round finds the partitions caught up.
func (l *Live) Expectant(now time.Time) bool {
	e := l.evidence(now)
	return e.newest != 0 || e.final != 0
}

func (l *Live) evidence(now time.Time) evidence {
	var e evidence
	if coming := l.coming(); len(coming) > 0 {
		e.newest = coming[len(coming)-1]
	}
	e.final = l.readyDay(now)
	return e
}

// Next returns a task if one is due. Each is given once; the driver calls again until there is none.
func (l *Live) Next(now time.Time) (Task, bool) {
	if coming := l.coming(); len(coming) > 0 {
		if coming[0] > l.confirmed.newest || !l.parts.haveReached(coming[0]) {
			return Task{}, false
		}
		return l.closeDay(coming[0]), true
	}
	if !l.parts.caughtUp() {
		return Task{}, false
	}
	if end, due := l.previewDue(now, false); due {
		return l.preview(end), true
	}
	if day := l.readyDay(now); day != 0 && day == l.confirmed.final {
		return l.final(day), true
	}
	return Task{}, false
}

// closeDay gives what the open day still owes, now that it is past, and then opens the next.
func (l *Live) closeDay(next market.Date) Task {
	if day := l.progress.Day; day != 0 {
		if end, due := l.previewDue(time.Time{}, true); due {
			return l.preview(end)
		}
		if l.isUntried(day) {
			return l.final(day)
		}
	} else {
		l.progress.Since = next
	}
	l.progress.Day, l.usualQuorum = next, l.panel.Quorum(next+1)
	maps.DeleteFunc(l.progress.Days, func(day market.Date, _ *DayProgress) bool { return l.tooOld(day) })
	return Task{Opens: next}
}

// Owed returns the signals to score for a day: all of them while it is open, and later those that have no final.
func (l *Live) Owed(day market.Date) []string {
	if day == l.progress.Day {
		return l.signals
	}
	return slices.DeleteFunc(slices.Clone(l.signals), func(signal string) bool {
		return slices.Contains(l.progress.Days[day].Scored, signal)
	})
}

// Scored records that a signal has a final for a day.
func (l *Live) Scored(day market.Date, signal string) {
	if state := l.progress.Days[day]; state != nil && !slices.Contains(state.Scored, signal) {
		state.Scored = append(state.Scored, signal)
	}
}

// readyDay returns the day whose final is due, provided that the partitions are caught up, or 0.
// A past day whose bars are only now arriving comes first, and later days wait for it.
func (l *Live) readyDay(now time.Time) market.Date {
	for _, day := range slices.Sorted(maps.Keys(l.progress.Days)) {
		if day > l.progress.Day || !l.isUntried(day) || len(l.Owed(day)) == 0 || !l.hasQuorum(day) {
			continue
		}
		c, lastBar, arrived := l.arrivals(day)
		if !arrived {
			continue
		}
		heldBack := day == l.progress.Day && c.tooLow(l.settings.Universe.MinCoverage)
		if c.complete() || !heldBack && l.isQuiet(now, lastBar, l.settings.Live.Quiet) {
			return day
		}
		break
	}
	return 0
}

// isUntried reports whether a day's final would read anything that the last attempt at it did not.
func (l *Live) isUntried(day market.Date) bool {
	return l.progress.Days[day].tried != l.changes || l.awaitsFold(day)
}

// awaitsFold reports whether a day has its closing minute, and minute bars that are not summed yet.
func (l *Live) awaitsFold(day market.Date) bool {
	return l.foldsFinals() && l.progress.Days[day].Unfolded && l.NeedsMinutes(day) && hasClosed(l.panel, day)
}

// arrivals returns the coverage that a final would have now, and when the last bar for it came.
func (l *Live) arrivals(day market.Date) (c coverage, lastBar time.Time, arrived bool) {
	state := l.progress.Days[day]
	c = finalCoverage(l.panel, day)
	if officialInFull := c.present > 0 && c.folded == 0 && c.complete(); officialInFull || !l.awaitsFold(day) {
		return c, state.lastBar, c.present > 0
	}
	c = coverageOf(l.panel.WithBars(day, FoldDay(l.panel, day)), day, nil, nil)
	c.unfinished = !isWhole(l.panel, tradedMinutes(l.panel, day))
	return c, state.lastMinuteBar, true
}

// HeldBack reports whether the open day's final waits because too few stocks have a bar, and their share.
func (l *Live) HeldBack(now time.Time) (share float64, held bool) {
	day := l.progress.Day
	if day == 0 || !l.parts.caughtUp() || !l.isUntried(day) {
		return 0, false
	}
	c, lastBar, arrived := l.arrivals(day)
	return c.share(), arrived && c.tooLow(l.settings.Universe.MinCoverage) && l.isQuiet(now, lastBar, l.settings.Live.Quiet)
}

func (l *Live) isQuiet(now, lastArrival time.Time, period time.Duration) bool {
	return now.Sub(lastArrival) >= period && now.Sub(l.started) >= period
}

func (l *Live) final(day market.Date) Task {
	task, state := Task{Signals: l.Owed(day)}, l.progress.Days[day]
	if l.awaitsFold(day) {
		task.Folded, state.Unfolded, state.Folded = FoldDay(l.panel, day), false, true
		l.panel.Apply(task.Folded)
		l.changes++
	}
	state.tried = l.changes
	task.View = AtClose(l.panel, day)
	return task
}
