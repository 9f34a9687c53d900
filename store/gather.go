package store

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// heldValues bounds a Gatherer's memory: so many values are held while as many go to the disk.
const heldValues = 1 << 22

// Gatherer sorts any number of one dataset's records into pieces, in bounded memory, and encodes each piece once.
// A file for each stock touches every month, so what does not fit waits in a scratch file, as raw columns.
type Gatherer struct {
	tx      *Tx
	schema  *dataset.Schema
	limit   int
	held    map[market.Date]*dataset.Table // by the piece's first day; they all have the columns of shape
	shape   *dataset.Table
	values  int
	scratch *os.File
	// The rest belongs to the spill under way, until writing has been waited for.
	writing    errgroup.Group
	spare      map[market.Date]*dataset.Table
	spareShape *dataset.Table
	spilt      map[market.Date][]spiltPart
	written    int64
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
		g.shape = t.EmptyLike()
	}
	for start, end, rows := 0, 0, t.Len(); start < rows; start = end {
		var first market.Date
		first, end = pieceRun(t, start)
		if g.held[first] == nil {
			g.held[first] = t.EmptyLike()
		}
		for i, column := range g.held[first].Columns {
			column.AppendRows(t.Columns[i], start, end)
		}
	}
	g.values += t.Len() * len(t.Columns)
	return nil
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

// Finish appends one file for each piece to the transaction. It calls starting before each, from any goroutine,
// and gives up if that fails.
func (g *Gatherer) Finish(starting func(pieces int) error) error {
	firsts := slices.Sorted(maps.Keys(g.held))
	if g.scratch != nil {
		if err := cmp.Or(g.spill(), g.writing.Wait()); err != nil {
			return fmt.Errorf("cannot write to the workspace: %w", err)
		}
		firsts, g.held, g.spare = slices.Sorted(maps.Keys(g.spilt)), nil, nil
	}
	files := make([]File, len(firsts))
	err := parallel.Try(len(firsts), func(i int) error {
		if err := starting(len(firsts)); err != nil {
			return err
		}
		t, err := g.piece(firsts[i])
		if err == nil {
			files[i], err = g.tx.stagePiece(dataset.Merge(g.schema, t))
		}
		return err
	})
	if err == nil {
		g.tx.appended[g.schema.Name] = append(g.tx.appended[g.schema.Name], files...)
	}
	return err
}

func (g *Gatherer) piece(first market.Date) (*dataset.Table, error) {
	if g.scratch == nil {
		return dataset.Concat(g.schema, g.held[first]), nil // which puts further columns in order
	}
	shapes, rows := make([]*dataset.Table, len(g.spilt[first])), 0
	for i, part := range g.spilt[first] {
		shapes[i], rows = part.shape, rows+part.rows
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
		_ = g.writing.Wait()
		_ = g.scratch.Close()
	}
}
