package engine

import (
	"time"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// previewDue returns the newest minute that is worth a preview. Minutes that scoring has fallen behind are skipped.
// Once the day is past, only the closing minute is.
func (l *Live) previewDue(now time.Time, past bool) (end int64, due bool) {
	day := l.progress.Day
	if day == 0 || !l.settings.Live.Previews {
		return 0, false
	}
	minutes := tradedMinutes(l.panel, day)
	settled := past || l.isQuiet(now, l.progress.Days[day].lastMinuteBar, l.settings.Live.PreviewQuiet)
	if len(minutes) > 0 && !settled && !isWhole(l.panel, minutes) {
		minutes = minutes[:len(minutes)-1]
	}
	if len(minutes) == 0 {
		return 0, false
	}
	end = endOf(minutes[len(minutes)-1])
	if past && end != day.Close().Unix() {
		return 0, false
	}
	// A late or repeated bar renews the same minute's preview, once the feed has gone quiet.
	return end, end > l.previewed.end || end == l.previewed.end && settled && l.previewed.changes != l.minuteChanges
}

// isWhole reports whether the last of a day's minutes has a bar for as many stocks as the one before it,
// or, being the first, for all that are expected.
func isWhole(p *panel.Panel, minutes []*dataset.Table) bool {
	last := minutes[len(minutes)-1]
	if len(minutes) > 1 {
		return last.Len() >= minutes[len(minutes)-2].Len()
	}
	return len(coverageOf(p, last.Date(0), nil, last.Ints("symbol")).missing) == 0
}

func (l *Live) preview(end int64) Task {
	l.previewed.end, l.previewed.changes = end, l.minuteChanges
	return Task{View: AtMinute(l.panel, time.Unix(end, 0)), Signals: l.signals}
}
