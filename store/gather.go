package store

import (
	"bufio"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// heldValues bounds a Gatherer's memory: so many values are held before they go to the disk.
const heldValues = 1 << 23

// Gatherer sorts any number of one dataset's records into pieces, in bounded memory, and encodes each piece once.
// A file for each stock touches every month, so what does not fit waits in a scratch file, as raw columns.
type Gatherer struct {
	tx      *Tx
	schema  *dataset.Schema
	limit   int
	held    map[market.Date]*dataset.Table // by the piece's first day; they all have the columns of shape
	shape   *dataset.Table
	values  int
	spilt   map[market.Date][]spiltPart
	scratch *os.File
	written int64
}

// spiltPart is a table whose Numbers and Ints lie in the scratch file, one column after another.
type spiltPart struct {
	rest   *dataset.Table
	rows   int
	offset int64
}

// Gather returns a gatherer whose Finish appends to the transaction. The caller closes it.
func (tx *Tx) Gather(schema *dataset.Schema) *Gatherer {
	return &Gatherer{
		tx: tx, schema: schema, limit: heldValues, shape: dataset.NewTable(schema),
		held: map[market.Date]*dataset.Table{}, spilt: map[market.Date][]spiltPart{},
	}
}

// Add copies checked records, which come after all those added before.
func (g *Gatherer) Add(t *dataset.Table) error {
	reshaped := !slices.EqualFunc(t.Columns, g.shape.Columns, func(a, b *dataset.Column) bool { return a.Name == b.Name })
	if reshaped || g.values >= g.limit {
		if err := g.spill(); err != nil {
			return fmt.Errorf("cannot write to the workspace: %w", err)
		}
	}
	if reshaped {
		clear(g.held)
		g.shape = emptyLike(t)
	}
	for start, end, rows := 0, 0, t.Len(); start < rows; start = end {
		var first market.Date
		first, end = pieceRun(t, start)
		if g.held[first] == nil {
			g.held[first] = emptyLike(t)
		}
		for i, column := range g.held[first].Columns {
			column.AppendRows(t.Columns[i], start, end)
		}
	}
	g.values += t.Len() * len(t.Columns)
	return nil
}

func emptyLike(t *dataset.Table) *dataset.Table {
	empty := &dataset.Table{Schema: t.Schema}
	for _, column := range t.Columns {
		empty.Columns = append(empty.Columns, &dataset.Column{Field: column.Field})
	}
	return empty
}

// pieceRun returns the first day of a row's piece, and the next row that belongs to another.
func pieceRun(t *dataset.Table, row int) (first market.Date, end int) {
	rows := t.Len()
	if t.Schema.Span == dataset.Whole {
		return 0, rows
	}
	first, last := t.Date(row), t.Date(row)
	if t.Schema.Span == dataset.Month {
		first, last = first.MonthStart(), first.MonthEnd()
	}
	for end = row + 1; end < rows; end++ {
		if day := t.Date(end); day < first || day > last {
			break
		}
	}
	return first, end
}

func (g *Gatherer) spill() error {
	if g.values == 0 {
		return nil
	}
	if g.scratch == nil {
		dir, err := g.tx.workspace.TempDir()
		if err != nil {
			return err
		}
		g.scratch, err = os.Create(filepath.Join(dir, "records"))
		if err = errors.Join(err, os.RemoveAll(dir)); err != nil { // nameless, it ends with the process
			return err
		}
	}
	out := bufio.NewWriterSize(g.scratch, 1<<20)
	for first, t := range g.held {
		if t.Len() == 0 { // room is kept only for pieces that are still coming
			delete(g.held, first)
			continue
		}
		part := spiltPart{emptyLike(t), t.Len(), g.written}
		for i, column := range t.Columns {
			n, _ := out.Write(rawBytes(column)) // Flush reports the error
			g.written += int64(n)
			part.rest.Columns[i].Texts, column.Texts = column.Texts, nil
			column.Truncate(0)
		}
		g.spilt[first] = append(g.spilt[first], part)
	}
	g.values = 0
	return out.Flush()
}

func rawBytes(column *dataset.Column) []byte {
	if column.Type == dataset.Number {
		return arrow.GetBytes(column.Numbers)
	}
	return arrow.GetBytes(column.Ints)
}

// readBack appends a part's records to a table that has its columns.
func (g *Gatherer) readBack(part spiltPart, into *dataset.Table) error {
	offset, before := part.offset, into.Len()
	for _, rest := range part.rest.Columns {
		column := into.Column(rest.Name)
		if column.Type == dataset.Text {
			column.Texts = append(column.Texts, rest.Texts...)
			continue
		}
		column.PadTo(before + part.rows)
		n, err := g.scratch.ReadAt(rawBytes(column)[8*before:], offset)
		if offset += int64(n); err != nil {
			return err
		}
	}
	into.PadTo(before + part.rows)
	return nil
}

// Finish appends one file for each piece to the transaction. It calls starting before each, from any goroutine,
// and gives up if that fails.
func (g *Gatherer) Finish(starting func(pieces int) error) error {
	firsts := slices.Sorted(maps.Keys(g.held))
	if g.scratch != nil {
		if err := g.spill(); err != nil {
			return fmt.Errorf("cannot write to the workspace: %w", err)
		}
		firsts, g.held = slices.Sorted(maps.Keys(g.spilt)), nil
	}
	return parallel.Try(len(firsts), func(i int) error {
		if err := starting(len(firsts)); err != nil {
			return err
		}
		t, err := g.piece(firsts[i])
		if err != nil {
			return err
		}
		return g.tx.Append(t)
	})
}

func (g *Gatherer) piece(first market.Date) (*dataset.Table, error) {
	if g.scratch == nil {
		return dataset.Concat(g.schema, g.held[first]), nil // which puts further columns in order
	}
	var shapes []*dataset.Table
	rows := 0
	for _, part := range g.spilt[first] {
		shapes, rows = append(shapes, emptyLike(part.rest)), rows+part.rows
	}
	t := dataset.Concat(g.schema, shapes...)
	for _, column := range t.Columns {
		column.Reserve(rows)
	}
	for _, part := range g.spilt[first] {
		if err := g.readBack(part, t); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// Close frees the scratch file.
func (g *Gatherer) Close() {
	if g.scratch != nil {
		_ = g.scratch.Close()
	}
}
