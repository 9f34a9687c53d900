package service

import (
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store"
)

// fileRows is about how many records of a backlog go into one file.
const fileRows = 1 << 17

// backlog holds what has been read until it is committed. Once there is enough for a file, that is written while
// more is read.
type backlog struct {
	workspace *store.Workspace
	tables    []*dataset.Table
	rows      int

	tx                   *store.Tx       // nil until something is written
	writing              *errgroup.Group // one at a time, which keeps the order
	written, writtenRows int             // of the tables
}

func (b *backlog) hold(t *dataset.Table) {
	b.tables, b.rows = append(b.tables, t), b.rows+t.Len()
}

func (b *backlog) begin() {
	if b.tx == nil {
		b.tx, b.writing = b.workspace.Begin(), &errgroup.Group{}
		b.writing.SetLimit(1)
	}
}

// writeAhead does not wait. A failure shows at the commit.
func (b *backlog) writeAhead() {
	if b.rows-b.writtenRows < fileRows {
		return
	}
	b.begin()
	if tx, tables := b.tx, b.tables[b.written:]; b.writing.TryGo(func() error { return appendInFiles(tx, tables) }) {
		b.written, b.writtenRows = len(b.tables), b.rows
	}
}

// stage returns a transaction, and what completes it with all the tables. That must be called. The tables stay held,
// so that another transaction can follow one that fails.
func (b *backlog) stage() (tx *store.Tx, complete func() error) {
	b.begin()
	tx, writing, rest := b.tx, b.writing, b.tables[b.written:]
	b.tx, b.written, b.writtenRows = nil, 0, 0
	return tx, func() error {
		if err := writing.Wait(); err != nil {
			return err
		}
		return appendInFiles(tx, rest)
	}
}

func (b *backlog) committed() { b.tables, b.rows = nil, 0 }

// discard removes what was written ahead and will not be committed.
func (b *backlog) discard() {
	if b.tx != nil {
		_ = b.writing.Wait()
		b.tx.Discard()
	}
}

// appendInFiles cuts many records into several files, so that every core helps to write them.
func appendInFiles(tx *store.Tx, tables []*dataset.Table) error {
	groups, rows := [][]*dataset.Table{nil}, 0
	for _, t := range tables {
		if rows >= 2*fileRows {
			groups, rows = append(groups, nil), 0
		}
		groups[len(groups)-1], rows = append(groups[len(groups)-1], t), rows+t.Len()
	}
	merged := make([][]*dataset.Table, len(groups))
	parallel.Do(len(groups), func(i int) { merged[i] = dataset.MergeEach(groups[i]) })
	return tx.Append(slices.Concat(merged...)...)
}
