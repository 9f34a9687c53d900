package ingest

import (
	"slices"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Chunk is a part of a file: its sound records, and the others with Row set to their line or, if it is not text, number.
type Chunk struct {
	Table    *dataset.Table
	Refusals []dataset.Refusal
	Share    float64 // of the file that has been read so far, where that is known
}

// Reading is what was understood of a file or a query.
type Reading struct {
	Vendor, Encoding string   // empty for no vendor's layout, and for UTF-8
	Columns          []string // where each field comes from
	Ignored          []string // columns that the dataset has no use for
	Notes            []Note
}

// Note is something that was done to the records, or is doubtful about them, and that is no reason to refuse them.
type Note struct {
	What  string
	Line  int // of the first time; 0 if it is about the whole file
	Count int
}

// source takes the records of one file or query from their raw columns to checked chunks.
type source struct {
	FileReader
	Reading
	each   func(Chunk) error
	symbol market.Symbol
	share  func() float64
	plan   *plan
	rows   *rows
	lines  []int // of each of the rows
	whole  plausibility
	// waits says that records need their neighbours, which may be anywhere in the file, so it becomes one chunk.
	waits bool
}

// start takes a header's plan, and returns its error with any advice.
func (s *source) start(p *plan, err error) error {
	if p == nil {
		return err
	}
	s.plan, s.Vendor = p, p.layout.vendor
	s.Columns, s.Ignored = p.describe(s.Schema)
	s.waits = s.Schema == dataset.DailyBars && (p.bound.has("adj_factor") || p.bound.has("pct_change"))
	return s.adviseOnMissing(err)
}

// expect makes room for more records, and returns a parser for each of the file's columns that is read.
func (s *source) expect(records int) []*dataset.Parser {
	if s.rows == nil {
		s.rows, s.lines = newRows(s.Schema, records), slices.Grow(s.lines[:0], records)
		for _, aid := range s.Schema.Aids() {
			if s.plan.bound.has(aid.Name) {
				s.rows.table.Columns = append(s.rows.table.Columns, &dataset.Column{Field: aid})
			}
		}
	}
	return s.rows.parsersFor(s.plan.bound)
}

func (s *source) note(line int, what string) {
	if i := slices.IndexFunc(s.Notes, func(n Note) bool { return n.What == what }); i >= 0 {
		s.Notes[i].Count++
		return
	}
	s.Notes = append(s.Notes, Note{what, line, 1})
}

// pause hands over the records read so far, unless they must wait for the rest.
func (s *source) pause() error {
	if s.waits = s.waits || s.Schema == dataset.MinuteBars && slices.Contains(s.rows.table.Numbers("open"), 0); s.waits {
		return nil
	}
	return s.flush()
}

// end hands over the last records, and judges them all together.
func (s *source) end() error {
	if s.rows != nil {
		if err := s.flush(); err != nil {
			return err
		}
	}
	return s.judge()
}

func (s *source) flush() error {
	t := s.rows.table
	t.PadTo(s.rows.count)
	for i, field := range s.plan.bound {
		if unit := s.plan.units[i]; field != "" && unit != one {
			rescale(t.Numbers(field), unit)
		}
	}
	s.nameSymbols(t.Column("symbol"))
	if s.Schema.Aids() != nil {
		if err := s.completeBars(newBars(t)); err != nil {
			return err
		}
		t.Columns = t.Columns[:len(s.Schema.Fields)]
	}
	table, refusals := s.rows.check(s.Today)
	for i := range refusals {
		refusals[i].Row = s.lines[refusals[i].Row]
	}
	chunk := Chunk{table, refusals, s.share()}
	s.rows = nil
	s.whole.add(chunk)
	return s.each(chunk)
}

// nameSymbols gives the records of a file without a symbol column the symbol in its name. In a file named after an
// index, such as sh000001, a bare 000001 is that index too, unless it is among other stocks.
func (s *source) nameSymbols(symbols *dataset.Column) {
	if symbols == nil || s.symbol == 0 {
		return
	}
	isOther := func(symbol int64) bool {
		return symbol != dataset.Null && market.Symbol(symbol).Code() != s.symbol.Code()
	}
	if s.plan.bound.has("symbol") && (s.symbol.IsAShare() || slices.ContainsFunc(symbols.Ints, isOther)) {
		return
	}
	for row := range symbols.Ints {
		symbols.Ints[row] = int64(s.symbol)
	}
}
