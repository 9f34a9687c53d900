// Package service drives the engine: it owns the clock, loads and commits the workspace, and delivers runs.
package service

import (
	"cmp"
	"slices"

	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/store"
)

// Reach is what some work on a day reads.
type Reach struct {
	Back, Ahead int               // trading days: up to and including that day, and after it
	Inputs      []*dataset.Schema // beyond the engine's base inputs
	// MinuteDays is Back for minute bars, which are kept in steps of MinuteStep.
	MinuteDays, MinuteStep int
}

// ReachOf returns what must be loaded to meet the engine's needs.
func ReachOf(needs engine.Needs) Reach {
	return Reach{Back: needs.Lookback, Inputs: needs.Inputs, MinuteDays: needs.MinuteDays, MinuteStep: needs.MinuteStep}
}

type pieceKey struct {
	schema *dataset.Schema
	name   string
}

// History keeps in a panel just the part of a workspace that the work at hand needs.
type History struct {
	Panel    *panel.Panel
	snapshot *store.Snapshot
	inputs   []*dataset.Schema
	loaded   map[pieceKey]market.Date                    // each piece's last date
	ahead    map[pieceKey]func() (*dataset.Table, error) // pieces that ReadAhead has started on
	scanned  bool                                        // whether the panel knows every stock's first bar
	arriving market.Date                                 // live, the first day whose minute bars may still be coming
}

// LoadHistory starts on a workspace as it is now, by loading its reference data.
func LoadHistory(workspace *store.Workspace) (*History, error) {
	snapshot, err := workspace.Snapshot()
	if err != nil {
		return nil, err
	}
	return openHistory(snapshot)
}

func openHistory(snapshot *store.Snapshot) (*History, error) {
	h := &History{Panel: panel.New(), snapshot: snapshot, inputs: slices.Clone(engine.BaseInputs), loaded: map[pieceKey]market.Date{}}
	return h, h.load(h.unloaded(func(piece store.Piece) bool { return !piece.Schema.IsFlow() }))
}

// Run reads a publication's run, from the workspace as it was when the history was loaded.
func (h *History) Run(p store.Publication) (*run.Run, error) { return h.snapshot.Run(p) }

// Cover loads what the days between two dates reach, and forgets the months before that.
func (h *History) Cover(from, to market.Date, reach Reach) error {
	for _, input := range reach.Inputs {
		if input != dataset.MinuteBars && !slices.Contains(h.inputs, input) {
			h.inputs = append(h.inputs, input)
		}
	}
	for {
		start, end := h.reached(from, to, reach)
		pieces := h.unloaded(func(piece store.Piece) bool {
			return !piece.Schema.IsFlow() || piece.Last >= start && piece.First <= end
		})
		if len(pieces) == 0 {
			h.forgetBefore(start.MonthStart())
			return cmp.Or(h.completeListings(), h.coverMinutes(from, to, reach))
		}
		if err := h.load(pieces); err != nil {
			return err
		}
	}
}

// reached returns the dates to load, as far as can be told: without a calendar, only bars show the trading days.
func (h *History) reached(from, to market.Date, reach Reach) (start, end market.Date) {
	calendar := h.Panel.Calendar()
	before, after := calendar.UpTo(from, reach.Back), calendar.After(to, reach.Ahead)
	start, end = slices.Min(append([]market.Date{from}, before...)), slices.Max(append([]market.Date{to}, after...))
	// Where days are lacking, go one piece further, however long the gap before it.
	bars := h.unloaded(func(piece store.Piece) bool { return piece.Schema == dataset.DailyBars })
	if i := slices.IndexFunc(bars, func(piece store.Piece) bool { return piece.Last > to }); i >= 0 && (len(after) < reach.Ahead || bars[i].First < end) {
		end = max(to, bars[i].First) // and no further, as the days beyond it that are known may be far off
	}
	if len(before) < reach.Back {
		for _, piece := range slices.Backward(bars) {
			if piece.First < start {
				start = min(piece.Last, start-market.Date(reach.Back-len(before)))
				break
			}
		}
	}
	return start - panel.QuorumDays, end
}

func (h *History) unloaded(wanted func(store.Piece) bool) []store.Piece {
	var pieces []store.Piece
	for _, schema := range h.inputs {
		for _, piece := range h.snapshot.Pieces(schema) {
			if _, loaded := h.loaded[pieceKey{schema, piece.Name}]; !loaded && wanted(piece) {
				pieces = append(pieces, piece)
			}
		}
	}
	return pieces
}

func (h *History) load(pieces []store.Piece) error {
	tables := make([]*dataset.Table, len(pieces))
	if err := parallel.Try(len(pieces), func(i int) (err error) {
		tables[i], err = h.read(pieces[i])
		return err
	}); err != nil {
		return err
	}
	for i, piece := range pieces {
		h.Panel.Apply(tables[i])
		delete(h.ahead, pieceKey{piece.Schema, piece.Name})
		h.loaded[pieceKey{piece.Schema, piece.Name}] = piece.Last
	}
	return nil
}

func (h *History) forgetBefore(start market.Date) {
	for key, last := range h.loaded {
		if key.schema.IsFlow() && last < start {
			delete(h.loaded, key)
		}
	}
	for _, schema := range h.inputs {
		if schema.IsFlow() {
			h.Panel.Forget(schema, func(day market.Date) bool { return day < start })
		}
	}
}

// completeListings reads the whole history's dates and symbols, once, if a first bar must stand in for a listing date.
func (h *History) completeListings() error {
	if h.scanned || !h.Panel.LacksListings() {
		return nil
	}
	pieces := h.unloaded(func(piece store.Piece) bool { return piece.Schema == dataset.DailyBars })
	for year := range slices.Chunk(pieces, 12) {
		var joined store.Piece
		for _, piece := range year {
			joined.Schema, joined.Files = piece.Schema, append(joined.Files, piece.Files...)
		}
		tables, err := h.snapshot.ReadColumns(joined, "date", "symbol")
		if err != nil {
			return err
		}
		for _, t := range tables {
			h.Panel.NoteFirstBars(t)
		}
	}
	h.scanned = true
	return nil
}
