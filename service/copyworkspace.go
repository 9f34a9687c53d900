package service

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/dailyalpha/dailyalpha/inference/catalog"
	"github.com/dailyalpha/dailyalpha/store"
)

// CopyWorkspace makes a new folder a workspace with another's data and models in use. It appears whole or not at all,
// so a job on another machine may wait for it.
func CopyWorkspace(ctx context.Context, from *store.Workspace, dir string, progress func(done, total int)) (err error) {
	if _, err := os.Lstat(dir); err == nil {
		return fmt.Errorf("%s already exists; name a new folder", dir)
	}
	snapshot, err := from.Snapshot()
	if err != nil {
		return err
	}
	models, err := catalog.Read(from.ModelsDir())
	if err != nil {
		return err
	}
	partial := store.Open(filepath.Clean(dir) + ".partial-" + rand.Text())
	defer func() { err = errors.Join(err, os.RemoveAll(partial.Dir())) }()
	if err := snapshot.CopyData(ctx, partial, progress); err != nil {
		return err
	}
	for _, v := range models.Versions() {
		if v.Starter || v.Retired {
			continue
		}
		if _, err := catalog.Add(partial.ModelsDir(), v.Dir); err != nil {
			return err
		}
	}
	return os.Rename(partial.Dir(), filepath.Clean(dir))
}
