package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/market"
)

// retiredDir, inside a model's folder, holds its retired versions as <first date>.<count>.
const retiredDir = "retired"

// tree is a folder of <model>/<first date>/ folders.
type tree struct {
	files   fs.FS
	dir     string
	starter bool
}

func (t tree) list() ([]Version, error) {
	models, err := t.folders(".")
	if err != nil {
		return nil, err
	}
	var versions []Version
	for _, model := range models {
		if err := bundle.CheckModelName(model); err != nil {
			return nil, fmt.Errorf("%s: %w", filepath.Join(t.dir, model), err)
		}
		for _, retired := range []bool{false, true} {
			found, err := t.versions(model, retired)
			if err != nil {
				return nil, err
			}
			versions = append(versions, found...)
		}
	}
	return versions, nil
}

func (t tree) versions(model string, retired bool) ([]Version, error) {
	parent := model
	if retired {
		parent = path.Join(model, retiredDir)
	}
	names, err := t.folders(parent)
	if err != nil {
		return nil, err
	}
	var versions []Version
	for _, name := range names {
		if name == retiredDir && !retired {
			continue
		}
		folder, dateText := path.Join(parent, name), name
		if retired {
			dateText, _, _ = strings.Cut(name, ".")
		}
		// One spelling only, or two folders could claim the same date.
		date, err := market.ParseDate(dateText)
		if err != nil || date.String() != dateText {
			return nil, fmt.Errorf("%s: a version's folder is named for its first date, such as 2021-01-04; rename it or move it out",
				filepath.Join(t.dir, folder))
		}
		v := Version{Model: model, FirstDate: date, Starter: t.starter, Retired: retired}
		if !t.starter {
			v.Dir = filepath.Join(t.dir, folder)
		}
		if v.files, err = fs.Sub(t.files, folder); err != nil {
			return nil, err
		}
		versions = append(versions, v)
	}
	return versions, nil
}

// folders returns the folders in parent, following links. Plain files and names that start with a dot are passed over.
func (t tree) folders(parent string) ([]string, error) {
	entries, err := fs.ReadDir(t.files, parent)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("listing %s: %w", filepath.Join(t.dir, parent), err)
	}
	var names []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		isDir := entry.IsDir()
		if entry.Type()&fs.ModeSymlink != 0 {
			info, err := fs.Stat(t.files, path.Join(parent, entry.Name()))
			if err != nil {
				return nil, fmt.Errorf("%s: %w; mend or remove the link", t.dir, err)
			}
			isDir = info.IsDir()
		}
		if isDir {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}
