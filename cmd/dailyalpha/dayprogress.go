package main

import (
	"cmp"
	"slices"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// dayProgress is the bar of work that goes through the dates in order. It counts calendar days from the first reached.
type dayProgress struct {
	progress
	first, last market.Date
}

// newDayProgress ends at the workspace's last bar, or at to if that is given and earlier.
func (a *app) newDayProgress(doing string, to market.Date) *dayProgress {
	p := &dayProgress{progress: newProgress(doing)}
	if snapshot, err := a.workspace.Snapshot(); err == nil { // the work itself reports a failure
		for _, piece := range slices.Concat(snapshot.Pieces(dataset.DailyBars), snapshot.Pieces(dataset.MinuteBars)) {
			p.last = max(p.last, min(piece.Last, cmp.Or(to, market.MaxDate)))
		}
	}
	return p
}

func (p *dayProgress) reached(day market.Date) {
	p.first = cmp.Or(p.first, day)
	p.report(int(day-p.first)+1, int(max(p.last, day)-p.first)+1)
}
