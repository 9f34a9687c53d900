package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/market"
)

// Add copies the bundle in sourceDir into the models folder, where it appears whole or not at all.
// A different version with the same first date is retired; adding the same bundle again changes nothing.
// Add checks hashes but runs no probes: load the bundle first for that.
func Add(modelsDir, sourceDir string) (Version, error) {
	b, err := bundle.Open(os.DirFS(sourceDir))
	if err != nil {
		return Version{}, fmt.Errorf("%s: %w", sourceDir, err)
	}
	if err := b.Verify(); err != nil {
		return Version{}, fmt.Errorf("%s: %w", sourceDir, err)
	}
	dir := filepath.Join(modelsDir, b.Model, b.FirstDate.String())
	v := Version{Model: b.Model, FirstDate: b.FirstDate, Dir: dir, files: os.DirFS(dir)}
	err = locked(modelsDir, func() error {
		if present, err := v.Open(); err == nil && present.Hash == b.Hash && present.Verify() == nil {
			return nil
		}
		return install(b, modelsDir, dir)
	})
	if err != nil {
		return Version{}, fmt.Errorf("adding %s: %w", b, err)
	}
	return v, nil
}

// Retire moves a workspace's version aside, where it stays listed but is never chosen.
func Retire(modelsDir, model string, firstDate market.Date) error {
	if err := bundle.CheckModelName(model); err != nil {
		return err
	}
	dir := filepath.Join(modelsDir, model, firstDate.String())
	if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf(`the workspace has no model %s %s in use, and starters cannot be retired; see "dailyalpha models"`,
			model, firstDate)
	}
	return locked(modelsDir, func() error {
		aside, err := retiredPlace(dir)
		if err != nil {
			return err
		}
		if err := os.Rename(dir, aside); err != nil {
			return err
		}
		return syncDirs(filepath.Dir(aside), filepath.Dir(dir))
	})
}

func install(b *bundle.Bundle, modelsDir, dir string) (err error) {
	// The lock makes one name enough, and the next Add clears what a crash left.
	staged := filepath.Join(modelsDir, ".adding")
	if err := os.RemoveAll(staged); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(staged)) }()
	if err := errors.Join(os.Mkdir(staged, 0o755), os.MkdirAll(filepath.Dir(dir), 0o755)); err != nil {
		return err
	}
	if err := b.CopyTo(staged); err != nil {
		return err
	}
	if err := syncDirs(staged); err != nil {
		return err
	}
	if _, err = os.Lstat(dir); err == nil {
		err = replace(staged, dir)
	} else if errors.Is(err, fs.ErrNotExist) {
		err = os.Rename(staged, dir)
	}
	if err != nil {
		return err
	}
	return syncDirs(filepath.Dir(dir), modelsDir, filepath.Dir(modelsDir))
}

// replace parks the new version among the retired and swaps it with the old, so that neither a reader nor a crash
// finds the date without a version and falls back to an older one.
func replace(staged, dir string) error {
	aside, err := retiredPlace(dir)
	if err != nil {
		return err
	}
	if err := os.Rename(staged, aside); err != nil {
		return err
	}
	if exchange(aside, dir) != nil {
		// Some file systems, such as NFS, cannot swap.
		for _, move := range [][2]string{{aside, staged}, {dir, aside}, {staged, dir}} {
			if err := os.Rename(move[0], move[1]); err != nil {
				return err
			}
		}
	}
	return syncDirs(filepath.Dir(aside))
}

// retiredPlace returns an unused path among the retired for the version in dir.
func retiredPlace(dir string) (string, error) {
	parent := filepath.Join(filepath.Dir(dir), retiredDir)
	if err := os.MkdirAll(parent, 0o755); err != nil {
		return "", err
	}
	for count := 1; ; count++ {
		place := filepath.Join(parent, fmt.Sprintf("%s.%d", filepath.Base(dir), count))
		if _, err := os.Lstat(place); errors.Is(err, fs.ErrNotExist) {
			return place, nil
		} else if err != nil {
			return "", err
		}
	}
}

// locked keeps writers apart. Readers take no lock.
func locked(modelsDir string, change func() error) error {
	if err := os.MkdirAll(modelsDir, 0o755); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(modelsDir, ".lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	return errors.Join(change(), lock.Unlock())
}

func syncDirs(dirs ...string) error {
	for _, dir := range dirs {
		folder, err := os.Open(dir)
		if err != nil {
			return err
		}
		if err := errors.Join(folder.Sync(), folder.Close()); err != nil {
			return err
		}
	}
	return nil
}
