package service

import (
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store"
)

// rewrite commits a transaction if merge says that it changes anything. Rewriters take turns, or one would be
// overtaken by the other. Readers and the feed's commits do not wait for them.
func rewrite(workspace *store.Workspace, tx *store.Tx, merge func(*store.Snapshot) (changed bool, err error)) error {
	defer tx.Discard()
	lock, err := workspace.Lock("rewrite")
	if err != nil {
		return err
	}
	defer lock.Close() //nolint:errcheck // closing the file ends the lock whatever it returns
	if err := lock.Lock(); err != nil {
		return err
	}
	snapshot, err := workspace.Snapshot()
	if err != nil {
		return err
	}
	if changed, err := merge(snapshot); err != nil || !changed {
		return err
	}
	_, err = tx.Commit()
	return err
}

// commitImport merges what a transaction has appended into the stored pieces.
func commitImport(workspace *store.Workspace, tx *store.Tx, schema *dataset.Schema) (grown int, changed bool, err error) {
	tx.Update(func(m *store.Manifest) { m.Imports++ })
	err = rewrite(workspace, tx, func(snapshot *store.Snapshot) (_ bool, err error) {
		grown, changed, err = tx.Compact(snapshot, schema, tx.Appends)
		return changed, err
	})
	return grown, changed, err
}

// compactWorkspace rewrites each wanted piece as one file, which changes no record.
func compactWorkspace(workspace *store.Workspace, wanted func(store.Piece) bool) error {
	tx := workspace.Begin()
	return rewrite(workspace, tx, func(snapshot *store.Snapshot) (anyChanged bool, err error) {
		for _, schema := range dataset.All {
			_, changed, err := tx.Compact(snapshot, schema, wanted)
			if err != nil {
				return false, err
			}
			anyChanged = anyChanged || changed
		}
		return anyChanged, nil
	})
}

// Store adds tables of checked records to a workspace, as an import of them would.
func Store(workspace *store.Workspace, tables ...*dataset.Table) error {
	for _, t := range dataset.MergeEach(tables) {
		tx := workspace.Begin()
		err := tx.Append(t)
		if err == nil {
			_, _, err = commitImport(workspace, tx, t.Schema)
		}
		if tx.Discard(); err != nil {
			return err
		}
	}
	return nil
}
