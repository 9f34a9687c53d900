package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/inference/adapt"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// check writes the bundle from the reference's first day, and then scores all its days as scoring will.
func (o OwnModel) check(ctx context.Context, dir string, graph adapt.Graph, reference *dataset.Table, w *Wrapped) error {
	history, err := LoadHistory(o.Workspace)
	if err != nil {
		return err
	}
	var model LoadedModel
	for day, rows := range reference.Slices() {
		u, inputs, err := o.inputsOn(history, market.Date(day), graph.Inputs)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return fmt.Errorf("%s: %w", o.Reference, err)
		}
		if model == nil {
			if model, err = o.wrap(dir, graph.Encoded, &w.Manifest, inputs, len(u.Symbols)); err != nil {
				return fmt.Errorf("%s: %w", o.Graph, err)
			}
			defer model.Close()
		}
		prediction, err := model.Predict(inputs, len(u.Symbols))
		if err != nil {
			return err
		}
		gap, err := referenceGap(rows, u, prediction)
		if err != nil {
			return fmt.Errorf("%s: %w", o.Reference, err)
		}
		w.Rows, w.Gap = w.Rows+rows.Len(), max(w.Gap, gap)
	}
	return nil
}

func (o OwnModel) inputsOn(history *History, day market.Date, named []bundle.Input) (u features.Universe, inputs map[string][]float32, err error) {
	inputs = map[string][]float32{}
	for i, set := range o.Sets {
		var values features.Values
		if u, values, err = history.FeaturesOn(day, set, o.Settings.Universe); err != nil {
			return u, nil, err
		}
		inputs[named[i].Name] = values.Data
	}
	return u, inputs, nil
}

func (o OwnModel) wrap(dir string, graph []byte, m *bundle.Manifest, inputs map[string][]float32, stocks int) (LoadedModel, error) {
	runtime, runsGraphs := o.Runtime.(onnxRuntime)
	if !runsGraphs {
		return nil, errors.New("only ONNX Runtime can examine a graph")
	}
	probes, interact, err := runtime.Examine(graph, *m, inputs, stocks)
	if err != nil {
		return nil, fmt.Errorf("%w; export it with float32 inputs and outputs, and the number of stocks left open", err)
	}
	seed := bundle.Seed{Graph: bundle.File{Name: "seed-0.onnx"}, Probes: bundle.File{Name: "seed-0.probes.json"}}
	m.StocksInteract, m.Seeds = interact, []bundle.Seed{seed}
	text, err := json.Marshal(probes)
	if err = errors.Join(err,
		os.WriteFile(filepath.Join(dir, seed.Graph.Name), graph, 0o600), os.WriteFile(filepath.Join(dir, seed.Probes.Name), text, 0o600),
	); err != nil {
		return nil, err
	}
	if err := bundle.Write(dir, *m); err != nil {
		return nil, err
	}
	b, err := bundle.Open(os.DirFS(dir))
	if err != nil {
		return nil, err
	}
	return runtime.Load(b)
}
