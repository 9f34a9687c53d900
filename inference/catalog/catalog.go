// Package catalog lists the versions of each model, a workspace's own over the embedded starters, and says which may
// score a date.
package catalog

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/inference/starter"
	"github.com/dailyalpha/dailyalpha/market"
)

// Version is one bundle of a model, known so far only by its folder.
type Version struct {
	Model     string
	FirstDate market.Date
	Starter   bool   // embedded in the binary
	Retired   bool   // kept, but never chosen
	Dir       string // its folder; empty for a starter

	files fs.FS
}

// Open reads the version's manifest and checks that it agrees with the folder's names.
func (v Version) Open() (*bundle.Bundle, error) {
	where := v.Dir
	if v.Starter {
		where = fmt.Sprintf("starter model %s %s", v.Model, v.FirstDate)
	}
	if v.files == nil {
		return nil, fmt.Errorf("model %s %s did not come from a catalog", v.Model, v.FirstDate)
	}
	b, err := bundle.Open(v.files)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", where, err)
	}
	if b.Model != v.Model || b.FirstDate != v.FirstDate {
		return nil, fmt.Errorf(`%s holds %s; move it out and put it in with "dailyalpha models add"`, where, b)
	}
	return b, nil
}

// Catalog is the versions that were there when it was read.
type Catalog struct {
	versions []Version
}

// Read lists the workspace's models folder, which need not exist, and the starters. It opens no bundle.
func Read(modelsDir string) (*Catalog, error) { return ReadOver(modelsDir, starter.FS) }

// ReadOver is Read with other starters, laid out as <model>/<first date>/, or with none if starters is nil.
func ReadOver(modelsDir string, starters fs.FS) (*Catalog, error) {
	versions, err := tree{files: os.DirFS(modelsDir), dir: modelsDir}.list()
	if err != nil {
		return nil, err
	}
	if starters != nil {
		embedded, err := tree{files: starters, starter: true}.list()
		if err != nil {
			return nil, err
		}
		versions = append(versions, embedded...)
	}
	slices.SortStableFunc(versions, func(a, b Version) int {
		return cmp.Or(cmp.Compare(a.Model, b.Model), cmp.Compare(a.FirstDate, b.FirstDate))
	})
	return &Catalog{versions}, nil
}

// Models returns, sorted, the models that have a version which is not retired.
func (c *Catalog) Models() []string {
	var models []string
	for _, v := range c.versions {
		if !v.Retired {
			models = append(models, v.Model)
		}
	}
	return slices.Compact(models)
}

// Versions returns every version, retired ones too, by model and then by first date.
func (c *Catalog) Versions() []Version { return slices.Clone(c.versions) }

// For returns the versions of a model that may score a date, best first: the workspace's from latest to earliest,
// then the starters likewise. Retired versions are never among them.
func (c *Catalog) For(model string, date market.Date) []Version {
	var own, starters []Version
	for _, v := range slices.Backward(c.versions) {
		switch {
		case v.Model != model || v.Retired || v.FirstDate > date:
		case v.Starter:
			starters = append(starters, v)
		default:
			own = append(own, v)
		}
	}
	return append(own, starters...)
}
