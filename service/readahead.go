package service

import (
	"sync"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store"
)

// ReadAhead starts to decode the daily bars between two dates, for a Cover that is to come, so that a core has work while
// another does what cannot be shared. The panel does not change.
func (h *History) ReadAhead(from, to market.Date) {
	if h.ahead == nil {
		h.ahead = map[pieceKey]func() (*dataset.Table, error){}
	}
	var reads []func() (*dataset.Table, error)
	snapshot := h.snapshot
	for _, piece := range h.unloaded(func(p store.Piece) bool { return p.Schema == dataset.DailyBars && p.Last >= from && p.First <= to }) {
		if key := (pieceKey{piece.Schema, piece.Name}); h.ahead[key] == nil {
			h.ahead[key] = sync.OnceValues(func() (*dataset.Table, error) { return snapshot.Read(piece) })
			reads = append(reads, h.ahead[key])
		}
	}
	go func() {
		for _, read := range reads {
			_, _ = read() // Cover reports the error
		}
	}()
}

// readNextPiece is ReadAhead for the first daily bars after a date that are not loaded.
func (h *History) readNextPiece(after market.Date) {
	if next := h.unloaded(func(p store.Piece) bool { return p.Schema == dataset.DailyBars && p.First > after }); len(next) > 0 {
		h.ReadAhead(next[0].First, next[0].First)
	}
}

func (h *History) read(piece store.Piece) (*dataset.Table, error) {
	if started := h.ahead[pieceKey{piece.Schema, piece.Name}]; started != nil {
		return started()
	}
	return h.snapshot.Read(piece)
}
