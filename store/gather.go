package store

import (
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
// Records that come in order of date need no such detour. Should some of a piece still follow, it gets a second file.
type Gatherer struct {
	tx        *Tx
	schema    *dataset.Schema
	limit     int
	held      map[market.Date]*dataset.Table // by the piece's first day; they all have the columns of shape
	shape     *dataset.Table
	values    int
	latest    market.Date // the first day of the latest piece so far
	unordered bool
	scratch   *os.File
	stored    []*dataset.Table // whose room is free
	// The rest belongs to the writing under way, until that has been waited for.
	writing    errgroup.Group
	storing    []*dataset.Table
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
	if !reshaped && g.values >= g.limit && !g.unordered && g.scratch == nil {
		if err := g.storePassed(); err != nil {
			return err
		}
	} else if reshaped || g.values >= g.limit {
		if err := g.spill(); err != nil {
			return err
		}
	}
	if reshaped {
		clear(g.held)
		g.stored, g.storing = nil, nil
		g.shape = t.EmptyLike()
	}
	for start, end, rows := 0, 0, t.Len(); start < rows; start = end {
		var first market.Date
		first, end = pieceRun(t, start)
		g.unordered, g.latest = g.unordered || first < g.latest, max(g.latest, first)
		if g.held[first] == nil {
			g.held[first] = g.emptyTable()
		}
		for i, column := range g.held[first].Columns {
			column.AppendRows(t.Columns[i], start, end)
		}
	}
	g.values += t.Len() * len(t.Columns)
	return nil
}

// emptyTable has the room of a piece that has been stored, if there is one.
func (g *Gatherer) emptyTable() *dataset.Table {
	if len(g.stored) == 0 {
		return g.shape.EmptyLike()
	}
	t := g.stored[0]
	g.stored = g.stored[1:]
	for _, column := range t.Columns {
		column.Truncate(0)
	}
	return t
}

// storePassed starts to append the pieces before the latest. That one may pass the limit, as it would in Finish.
func (g *Gatherer) storePassed() error {
	if len(g.held) == 1 {
		return nil
	}
	if err := g.writing.Wait(); err != nil {
		return err
	}
	g.stored, g.storing = append(g.stored, g.storing...), nil
	var passed []*dataset.Table
	for _, first := range slices.Sorted(maps.Keys(g.held)) {
		if t := g.held[first]; first < g.latest {
			g.storing, passed, g.values = append(g.storing, t), append(passed, t.InOrder()), g.values-t.Len()*len(t.Columns)
			delete(g.held, first)
		}
	}
	g.writing.Go(func() error { return g.tx.Append(passed...) })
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

// Finish appends the rest to the transaction. It calls starting before each piece, from any goroutine,
// and gives up if that fails.
func (g *Gatherer) Finish(starting func(pieces int) error) error {
	firsts := slices.Sorted(maps.Keys(g.held))
	if g.scratch != nil {
		if err := g.spill(); err != nil {
			return err
		}
	}
	if err := g.writing.Wait(); err != nil {
		return err
	}
	if g.scratch != nil {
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

// Close frees the scratch file.
func (g *Gatherer) Close() {
	if _ = g.writing.Wait(); g.scratch != nil {
		_ = g.scratch.Close()
	}
}
