package train

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/dailyalpha/dailyalpha/inference/bundle"
)

func (b *Bench) install(ctx context.Context, v version, params map[string]float64, fits []Fit) (err error) {
	dir, err := b.Workspace.TempDir()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := WriteBundle(dir, v.Recipe, v.Fold, params, fits...); err != nil {
		return err
	}
	if err := b.ProfileBundle(ctx, dir); err != nil { // a fault of the bundle's own comes back from AddBundle
		b.Sayf("%s %s: the dashboard will show no drift for it: %v", v.Name, v.FirstDate, err)
	}
	if _, err := b.AddBundle(dir); err != nil {
		return err
	}
	b.Sayf("%s: added the version valid from %s", v.Name, v.FirstDate)
	return nil
}

// WriteBundle makes a bundle of some fits in a folder.
func WriteBundle(dir string, r *Recipe, f Fold, params map[string]float64, fits ...Fit) error {
	m := bundle.Manifest{
		Model: r.Name, Kind: r.Kind, Label: r.Label.Name, FirstDate: f.FirstDate,
		Inputs:  slices.DeleteFunc(slices.Clone(r.Inputs), func(in bundle.Input) bool { return !slices.Contains(fits[0].Inputs, in.Name) }),
		Outputs: fits[0].Outputs, StocksInteract: fits[0].StocksInteract,
		Training: bundle.Training{From: f.Training[0], To: last(f.Training), LabelsKnownOn: f.LabelsKnownOn, Params: params},
	}
	if !r.Label.Monthly {
		m.Training.Every = r.Every
	}
	if len(f.Validation) > 0 {
		m.Training.ValidationFrom, m.Training.ValidationTo = f.Validation[0], last(f.Validation)
	}
	for _, fit := range fits {
		m.Seeds = append(m.Seeds, fit.Seed)
		for _, file := range []bundle.File{fit.Seed.Graph, fit.Seed.Probes} {
			content, err := os.ReadFile(filepath.Join(fit.Dir, file.Name))
			if err != nil {
				return err
			}
			if err := os.WriteFile(filepath.Join(dir, file.Name), content, 0o644); err != nil {
				return err
			}
		}
	}
	return bundle.Write(dir, m)
}
