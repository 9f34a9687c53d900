package ingest

import (
	"math"

	"github.com/dailyalpha/dailyalpha/market"
)

// earlierBar is what pre_close may need of a stock's bar before. The zero value is none.
type earlierBar struct {
	date          market.Date
	close, factor float64
}

// relay hands each stock's latest bar from file to file, so that a file for each day is as good as one for each stock.
type relay struct {
	latest     map[int64]earlierBar // to be touched only once turn is closed
	turn, done chan struct{}
}

// Next returns the reader for the next file of an import, which knows the bars of the files before it.
// Each such reader must read one file, and may wait for the readers before it to end.
func (f FileReader) Next() FileReader {
	if f.relay == nil {
		f.relay = &relay{latest: map[int64]earlierBar{}, done: make(chan struct{})}
		close(f.relay.done)
	}
	f.relay = &relay{f.relay.latest, f.relay.done, make(chan struct{})}
	return f
}

func (r *relay) pass() {
	if r != nil {
		<-r.turn
		close(r.done)
	}
}

// earlierBars returns, for each traded bar, the same stock's latest earlier one, in this file or in those before it.
func (s *source) earlierBars(b bars) []earlierBar {
	factors := b.aid("adj_factor").Numbers
	at := func(row int) earlierBar {
		if factors == nil {
			return earlierBar{b.Date(row), b.close[row], math.NaN()}
		}
		return earlierBar{b.Date(row), b.close[row], factors[row]}
	}
	var latest map[int64]earlierBar
	if s.relay != nil && s.waits {
		<-s.relay.turn
		latest = s.relay.latest
	}
	earlier := make([]earlierBar, b.Len())
	for row, last := range b.previous() {
		if last >= 0 {
			earlier[row] = at(last)
		} else if bar := latest[b.symbols[row]]; b.traded(row) && bar.date < b.Date(row) {
			earlier[row] = bar
		}
	}
	for row := 0; latest != nil && row < len(earlier); row++ {
		if b.traded(row) && s.rows.unreadable[row] == nil && b.Date(row) >= latest[b.symbols[row]].date {
			latest[b.symbols[row]] = at(row)
		}
	}
	return earlier
}
