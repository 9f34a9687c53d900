package store

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"sync"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Tx gathers files and changes that commit together. The slow work, writing files, happens before the lock is taken.
type Tx struct {
	workspace *Workspace
	mu        sync.Mutex
	staged    map[string]string // where each new file waits, by its final name
	appended  map[string][]File // by dataset
	changes   []func(*Manifest) error
}

// Begin starts a transaction, which must end in Commit or Discard.
func (w *Workspace) Begin() *Tx {
	return &Tx{workspace: w, staged: map[string]string{}, appended: map[string][]File{}}
}

// Update adds a change to the manifest, made under the lock to the manifest as it is then.
func (tx *Tx) Update(change func(*Manifest)) {
	tx.change(func(m *Manifest) error {
		change(m)
		return nil
	})
}

func (tx *Tx) change(change func(*Manifest) error) {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	tx.changes = append(tx.changes, change)
}

// stage writes a table to the disk and returns the name it will have.
func (tx *Tx) stage(stem string, t *dataset.Table, note string) (string, error) {
	buffer := spareBuffers.Get().(*bytes.Buffer)
	defer spareBuffers.Put(buffer)
	content, err := encodeTable(buffer, t, note)
	if err != nil {
		return "", err
	}
	return tx.stageFile(stem, content)
}

func (tx *Tx) stageFile(stem string, content []byte) (string, error) {
	waiting, err := writeDurably(tx.workspace.path(stagingDir), content)
	if err != nil {
		return "", unwritable(err)
	}
	name := stem + hashSuffix(content)
	tx.mu.Lock()
	defer tx.mu.Unlock()
	if _, twin := tx.staged[name]; twin {
		return name, os.Remove(waiting)
	}
	tx.staged[name] = waiting
	return name, nil
}

func unwritable(err error) error { return fmt.Errorf("cannot write to the workspace: %w", err) }

// Discard removes what was staged and not committed. It is harmless after Commit.
func (tx *Tx) Discard() {
	for _, waiting := range tx.staged {
		_ = os.Remove(waiting)
	}
	clear(tx.staged)
}

// Commit makes all of the transaction part of the workspace, or none of it, and returns the result.
func (tx *Tx) Commit() (*Snapshot, error) {
	defer tx.Discard()
	snapshot, err := tx.commit()
	if err != nil {
		return nil, fmt.Errorf("cannot commit to the workspace: %w", err)
	}
	return snapshot, nil
}

func (tx *Tx) commit() (*Snapshot, error) {
	w := tx.workspace
	lock, err := w.Lock("commit")
	if err == nil {
		err = lock.Lock()
	}
	if err != nil {
		return nil, err
	}
	defer lock.Close() //nolint:errcheck // closing the file ends the lock whatever it returns

	s, err := w.Snapshot()
	if err != nil {
		return nil, err
	}
	if s.Format == 0 {
		if err := w.writeManifest(&s.Manifest); err != nil {
			return nil, err
		}
	}
	before := s.paths()
	w.sweep.Do(func() { // a crash can leave files that no manifest came to list
		for _, name := range w.storedPaths() {
			before[name] = true
		}
		w.purge(stagingDir, stagedFor)
	})
	for name, files := range tx.appended {
		s.Datasets[name] = append(s.Datasets[name], files...)
	}
	for _, change := range tx.changes {
		if err := change(&s.Manifest); err != nil {
			return nil, err
		}
	}
	after := s.paths()
	if err := tx.moveIn(after); err != nil {
		return nil, err
	}
	if err := w.writeManifest(&s.Manifest); err != nil {
		return nil, err
	}
	retired := false
	for name := range before {
		if !after[name] {
			w.retire(name)
			retired = true
		}
	}
	if retired {
		w.purge(retiredDir, retiredFor)
	}
	return s, nil
}

// moveIn gives the staged files that are wanted their final names, durably.
func (tx *Tx) moveIn(wanted map[string]bool) error {
	w := tx.workspace
	touched := map[string]bool{}
	for name, waiting := range tx.staged {
		if !wanted[name] {
			continue
		}
		dir := path.Dir(name)
		if _, err := os.Stat(w.path(dir)); err != nil {
			if err := os.MkdirAll(w.path(dir), 0o777); err != nil {
				return err
			}
			for parent := dir; parent != "."; {
				parent = path.Dir(parent)
				touched[parent] = true
			}
		}
		if err := os.Rename(waiting, w.path(name)); err != nil {
			return err
		}
		touched[dir] = true
	}
	for dir := range touched {
		if err := syncDir(w.path(dir)); err != nil {
			return err
		}
	}
	return nil
}

func (w *Workspace) writeManifest(m *Manifest) error {
	m.Format = Format
	known, err := encodeManifest(m, w.known.Load())
	if err != nil {
		return err
	}
	waiting, err := writeDurably(w.path(stagingDir), known.text)
	if err != nil {
		return err
	}
	if err := os.Rename(waiting, w.path(manifestName)); err != nil {
		return err
	}
	w.known.Store(known)
	return syncDir(w.dir)
}
