package engine

import (
	"maps"
	"slices"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Live decides when to score: it takes rounds of records with the time, and gives tasks.
// What a run says never depends on it, only on the records in the panel.
type Live struct {
	settings config.Settings
	signals  []string
	panel    *panel.Panel
	inputs   []*dataset.Schema
	progress Progress
	parts    partitions
	started  time.Time
	// usualQuorum judges a day that has no loaded history before it.
	usualQuorum int
	// changes grows whenever what a final reads may have changed, and minuteChanges for what a preview reads.
	changes, minuteChanges int
	previewed              struct {
		end     int64
		changes int
	}
	// confirmed is what had been seen before the last round began. Only that round's word that a partition is
	// caught up proves that nothing sent earlier is still on its way.
	confirmed evidence
}

// evidence is what the records so far call for, whatever the partitions may still hold.
type evidence struct {
	newest market.Date // the last day after the open one that has a quorum
	final  market.Date // the day that is ready for a final
}

// NewLive resumes from stored progress, or starts from the zero Progress.
func NewLive(settings config.Settings, progress Progress, now time.Time) *Live {
	if progress.Days == nil {
		progress.Days = map[market.Date]*DayProgress{}
	}
	return &Live{
		settings: settings, signals: slices.Sorted(maps.Keys(settings.Signals)),
		progress: progress, parts: partitions{}, started: now,
	}
}

// Use gives the engine its panel, at the start and whenever data has come from elsewhere than the feed.
// latest is the last day of the history in it, and inputs are the datasets that it holds beyond BaseInputs.
func (l *Live) Use(p *panel.Panel, latest market.Date, inputs []*dataset.Schema) {
	l.panel, l.usualQuorum, l.inputs = p, p.Quorum(latest+1), inputs
	l.changes++
	l.minuteChanges++
}

// UpToDate reports whether the last round found every partition at its end, and a final that was stored before the start
// has been made again from what has come since, or has had the time to be.
func (l *Live) UpToDate(now time.Time) bool {
	open := l.progress.Days[l.progress.Day]
	outdated := open != nil && len(open.Scored) > 0 && l.isUntried(l.progress.Day)
	return l.parts.caughtUp() && (!outdated || now.Sub(l.started) > 2*l.settings.Live.Quiet)
}

// NeedsMinutes reports whether a day's minute bars may yet be previewed or summed.
func (l *Live) NeedsMinutes(day market.Date) bool {
	state := l.progress.Days[day]
	return day >= l.progress.Day || state != nil && state.Unfolded && len(state.Scored) == 0 && !state.Folded
}

// Receive takes one round, which has a batch for every partition. thorough says that the round began by looking
// for new topics and partitions, as it should while Expectant is true.
func (l *Live) Receive(now time.Time, round []Batch, thorough bool) {
	l.confirmed = evidence{}
	if thorough {
		l.confirmed = l.evidence(now)
	}
	l.parts = l.parts.after(round)
	var arrived []*dataset.Table
	for _, batch := range round {
		if t := batch.Table; t != nil && t.Len() > 0 && (t.Schema == dataset.MinuteBars || l.finalReads(t.Schema)) {
			arrived = append(arrived, t)
		}
	}
	for _, t := range dataset.MergeEach(arrived) {
		l.panel.Apply(t)
	}
	for _, t := range arrived {
		l.noteChange(now, t)
	}
}

func (l *Live) finalReads(schema *dataset.Schema) bool {
	return slices.Contains(BaseInputs, schema) || slices.Contains(l.inputs, schema)
}

func (l *Live) noteChange(now time.Time, t *dataset.Table) {
	// A day that has not opened has had no attempt at a final, so its records need not count.
	if l.finalReads(t.Schema) && (!t.Schema.IsFlow() || t.Earliest() <= l.progress.Day) {
		l.changes++
	}
	if t.Schema == dataset.MinuteBars || t.Schema == dataset.DailyStatus {
		l.minuteChanges++
	}
	if !t.Schema.IsFlow() {
		return
	}
	for day, rows := range t.DayRuns() {
		switch t.Schema {
		case dataset.DailyBars:
			state := l.dayProgress(day)
			state.Fed, state.lastBar = state.Fed+rows, now
		case dataset.MinuteBars:
			state := l.dayProgress(day)
			state.Fed, state.lastMinuteBar, state.Unfolded = state.Fed+rows, now, l.foldsFinals()
		case dataset.DailyStatus: // it has the pre_close of a summed bar
			if state := l.progress.Days[day]; state != nil {
				state.Unfolded = l.foldsFinals()
			}
		}
	}
}

func (l *Live) foldsFinals() bool { return l.settings.Live.FinalFrom == config.MinuteBars }

// Paused returns the partitions that are ahead and should wait, which bounds what is held in memory.
func (l *Live) Paused() []string {
	ahead := l.progress.Day + 1
	if coming := l.coming(); len(coming) > 0 {
		ahead = coming[0]
	} else if l.parts.haveReached(ahead) {
		return nil // nothing shows yet that the next day is real, so every partition must be read
	}
	var paused []string
	for name, p := range l.parts {
		if p.watermark() >= ahead && l.progress.Day != 0 {
			paused = append(paused, name)
		}
	}
	return paused
}
