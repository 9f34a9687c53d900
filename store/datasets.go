package store

import (
	"cmp"
	"errors"
	"slices"

	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// errOvertaken means that another process rewrote a piece while this one was merging it.
var errOvertaken = errors.New("another command rewrote the same data meanwhile; run this one again")

// Piece is the part of a dataset that is loaded as one: a month, a day, or all of it.
type Piece struct {
	Schema      *dataset.Schema
	Name        string
	First, Last market.Date
	Files       []File
}

func pieceName(schema *dataset.Schema, day market.Date) string {
	switch schema.Span {
	case dataset.Month:
		return day.String()[:len("2006-01")]
	case dataset.Day:
		return day.String()
	}
	return "all"
}

func stemOf(schema *dataset.Schema, piece string) string {
	return datasetsDir + "/" + schema.Name + "/" + piece
}

func piecesOf(schema *dataset.Schema, files []File) []Piece {
	files = slices.Clone(files)
	slices.SortStableFunc(files, func(a, b File) int { return cmp.Compare(a.Piece, b.Piece) })
	var pieces []Piece
	for _, file := range files {
		if len(pieces) == 0 || pieces[len(pieces)-1].Name != file.Piece {
			pieces = append(pieces, Piece{Schema: schema, Name: file.Piece, First: file.First})
		}
		piece := &pieces[len(pieces)-1]
		piece.First, piece.Last = min(piece.First, file.First), max(piece.Last, file.Last)
		piece.Files = append(piece.Files, file)
	}
	return pieces
}

// Pieces returns a dataset's pieces in order of date.
func (s *Snapshot) Pieces(schema *dataset.Schema) []Piece {
	return piecesOf(schema, s.Datasets[schema.Name])
}

// Read returns a piece's records, sorted by key and with one record for each.
func (s *Snapshot) Read(piece Piece) (*dataset.Table, error) {
	tables, err := readFiles(piece, s.workspace.places)
	if err != nil {
		return nil, err
	}
	return dataset.Merge(piece.Schema, tables...), nil
}

// ReadColumns returns some columns of each of a piece's files, unmerged. The first column must be among them.
func (s *Snapshot) ReadColumns(piece Piece, names ...string) ([]*dataset.Table, error) {
	return readFiles(piece, s.workspace.places, names...)
}

func readFiles(piece Piece, places func(name string) []string, only ...string) ([]*dataset.Table, error) {
	tables := make([]*dataset.Table, len(piece.Files))
	return tables, parallel.Try(len(tables), func(i int) (err error) {
		name := piece.Files[i].Path
		tables[i], _, err = readTable(piece.Schema, name, places(name), only...)
		return err
	})
}

// Append adds tables of checked records as new files, without reading any.
// They come after all records stored so far, in the order given.
func (tx *Tx) Append(tables ...*dataset.Table) error {
	split := make([][]*dataset.Table, len(tables))
	parallel.Do(len(tables), func(i int) { split[i] = splitIntoPieces(dataset.Merge(tables[i].Schema, tables[i])) })
	parts := slices.Concat(split...)
	files := make([]File, len(parts))
	err := parallel.Try(len(parts), func(i int) (err error) {
		files[i], err = tx.stagePiece(parts[i])
		return err
	})
	if err != nil {
		return err
	}
	tx.mu.Lock()
	defer tx.mu.Unlock()
	for i, part := range parts {
		tx.appended[part.Schema.Name] = append(tx.appended[part.Schema.Name], files[i])
	}
	return nil
}

// Appends reports whether the transaction adds records to a piece.
func (tx *Tx) Appends(piece Piece) bool {
	return slices.ContainsFunc(tx.appended[piece.Schema.Name], func(file File) bool { return file.Piece == piece.Name })
}

func splitIntoPieces(t *dataset.Table) []*dataset.Table {
	var parts []*dataset.Table
	for t.Len() > 0 {
		part := t
		if t.Schema.Span != dataset.Whole {
			last := t.Date(0)
			if t.Schema.Span == dataset.Month {
				last = last.MonthEnd()
			}
			part = t.Between(0, last)
		}
		parts, t = append(parts, part), t.Slice(part.Len(), t.Len())
	}
	return parts
}

func (tx *Tx) stagePiece(t *dataset.Table) (file File, err error) {
	if t.IsDated() {
		file.First, file.Last = t.Date(0), t.Date(t.Len()-1)
	}
	file.Piece, file.Rows = pieceName(t.Schema, file.First), t.Len()
	file.Path, err = tx.stage(stemOf(t.Schema, file.Piece), t, "")
	return file, err
}
