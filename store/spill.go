package store

import (
	"bufio"
	"errors"
	"os"
	"path/filepath"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// spiltPart is the columns of some records that have any value. Their Numbers and Ints lie in the scratch file, in order.
type spiltPart struct {
	shape   *dataset.Table
	columns []*dataset.Column
	rows    int
	offset  int64
}

// spill starts to write the held records, and holds the next ones in the room that the last spill has emptied.
func (g *Gatherer) spill() error {
	if err := g.writing.Wait(); err != nil || g.values == 0 {
		return err
	}
	if g.scratch == nil {
		dir, err := g.tx.workspace.TempDir()
		if err != nil {
			return unwritable(err)
		}
		g.scratch, err = os.Create(filepath.Join(dir, "records"))
		if err = errors.Join(err, os.RemoveAll(dir)); err != nil { // nameless, it ends with the process
			return unwritable(err)
		}
	}
	if g.spareShape != g.shape {
		g.spare = map[market.Date]*dataset.Table{}
	}
	g.held, g.spare, g.spareShape, g.values = g.spare, g.held, g.shape, 0
	g.writing.Go(g.writeSpare)
	return nil
}

func (g *Gatherer) writeSpare() error {
	out := bufio.NewWriterSize(g.scratch, 1<<20)
	for first, t := range g.spare {
		if t.Len() == 0 { // room is kept only for pieces that are still coming
			delete(g.spare, first)
			continue
		}
		part := spiltPart{shape: g.spareShape, rows: t.Len(), offset: g.written}
		for _, column := range t.Columns {
			if !column.IsAllNull() {
				n, _ := out.Write(rawBytes(column)) // Flush reports the error
				g.written += int64(n)
				part.columns, column.Texts = append(part.columns, &dataset.Column{Field: column.Field, Texts: column.Texts}), nil
			}
			column.Truncate(0)
		}
		g.spilt[first] = append(g.spilt[first], part)
	}
	if err := out.Flush(); err != nil {
		return unwritable(err)
	}
	return nil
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
	for _, rest := range part.columns {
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

func (g *Gatherer) piece(first market.Date) (*dataset.Table, error) {
	if g.scratch == nil {
		return g.held[first].InOrder(), nil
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
