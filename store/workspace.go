// Package store keeps the workspace: plain Parquet files, and a manifest whose one atomic rename commits them.
package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"
)

// Where things are, below the workspace's folder.
const (
	manifestName = "workspace.json"
	datasetsDir  = "datasets"
	runsDir      = "runs"
	modelsDir    = "models"
	privateDir   = ".dailyalpha"
	stagingDir   = privateDir + "/staging"
	retiredDir   = privateDir + "/retired"
)

// Workspace is a folder that any number of processes may read and commit to at once.
type Workspace struct {
	dir   string
	sweep sync.Once
	known atomic.Pointer[knownManifest]
}

// Open returns the workspace in a folder. Nothing is read or written until it is used.
func Open(dir string) *Workspace { return &Workspace{dir: dir} }

// Dir returns the workspace's folder.
func (w *Workspace) Dir() string { return w.dir }

// ModelsDir returns the folder of the workspace's bundles.
func (w *Workspace) ModelsDir() string { return w.path(modelsDir) }

// TrainingDir returns the folder of unfinished training, from which a run that was stopped resumes.
func (w *Workspace) TrainingDir() string { return w.path(privateDir + "/training") }

// TempDir makes a folder for work in progress, on the workspace's own disk. The caller removes it.
func (w *Workspace) TempDir() (string, error) {
	if err := os.MkdirAll(w.path(stagingDir), 0o777); err != nil {
		return "", err
	}
	return os.MkdirTemp(w.path(stagingDir), "")
}

func (w *Workspace) path(relative string) string {
	return filepath.Join(w.dir, filepath.FromSlash(relative))
}

// Lock returns a named lock shared by all of the workspace's processes. It ends with the process that holds it.
func (w *Workspace) Lock(name string) (*flock.Flock, error) {
	if err := os.MkdirAll(w.path(privateDir), 0o777); err != nil {
		return nil, err
	}
	return flock.New(w.path(privateDir+"/"+name+".lock"), flock.SetPermissions(0o666)), nil
}

// Snapshot is the workspace as one commit left it. It stays readable for a while after later commits.
type Snapshot struct {
	Manifest
	workspace *Workspace
}

// Snapshot reads the manifest. A folder without one is an empty workspace.
func (w *Workspace) Snapshot() (*Snapshot, error) {
	s := &Snapshot{workspace: w, Datasets: map[string][]File{}}
	path := w.path(manifestName)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if len(w.storedPaths()) == 0 {
			return s, nil
		}
		// The manifest is made before any file is stored, so either it has just appeared or it was removed.
		if text, err = os.ReadFile(path); err != nil {
			return nil, fmt.Errorf("%s is missing, but the files it listed are there; restore it from a backup", path)
		}
	}
	if err != nil {
		return nil, err
	}
	if known := w.known.Load(); known != nil && bytes.Equal(known.text, text) {
		s.Manifest = known.manifest.clone()
		return s, nil
	}
	err = json.Unmarshal(text, &s.Manifest)
	switch {
	case s.Format > Format:
		return nil, fmt.Errorf("%s has format %d and this program reads up to %d; upgrade dailyalpha", path, s.Format, Format)
	case err != nil:
		return nil, fmt.Errorf("%s is damaged (%w); restore it from a backup", path, err)
	case s.Format < 1 || s.Datasets == nil:
		return nil, fmt.Errorf("%s is not a dailyalpha manifest; choose another folder with --dir", path)
	}
	w.known.Store(&knownManifest{text: text, manifest: s.clone()})
	return s, nil
}

// Update commits a change to the manifest alone.
func (w *Workspace) Update(change func(*Manifest)) (*Snapshot, error) {
	tx := w.Begin()
	tx.Update(change)
	return tx.Commit()
}
