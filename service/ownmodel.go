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
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/inference/adapt"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/inference/catalog"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// OwnKind is the kind of a bundle that wraps a user's own graph.
const OwnKind = "own"

// OwnModel makes a bundle of a user's own ONNX file.
type OwnModel struct {
	Setup
	Name             string
	Graph, Reference string         // files
	Sets             []features.Set // one for each of the graph's inputs, in order
	Label            label.Label
	TrainedTo        market.Date // the last date of a row that was trained or validated on
	FirstDate        market.Date // 0 for the earliest that is safe
}

// Wrapped is what adding an own model found out.
type Wrapped struct {
	bundle.Manifest
	Rows int     // of the reference
	Gap  float64 // the most by which the engine differs from one
}

// Add puts the model in the workspace, if the engine gets the reference's outputs from its own features.
func (o OwnModel) Add(ctx context.Context) (w Wrapped, err error) {
	if _, taken := o.Settings.Signals[o.Name]; taken {
		return w, fmt.Errorf("%s names a signal; choose another --name", o.Name)
	}
	if err := bundle.CheckModelName(o.Name); err != nil {
		return w, fmt.Errorf("%w, with --name", err)
	}
	graph, err := o.fit()
	if err != nil {
		return w, err
	}
	reference, err := readReference(o.Reference)
	if err != nil {
		return w, err
	}
	w.Manifest = bundle.Manifest{Model: o.Name, Kind: OwnKind, Label: o.Label.Name, Inputs: graph.Inputs, Outputs: graph.Outputs}
	if err := o.date(&w.Manifest); err != nil {
		return w, err
	}
	dir, err := o.Workspace.TempDir()
	if err != nil {
		return w, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := o.check(ctx, dir, graph, reference, &w); err != nil {
		return w, err
	}
	_, err = catalog.Add(o.Workspace.ModelsDir(), dir)
	return w, err
}

func (o OwnModel) fit() (adapt.Graph, error) {
	encoded, err := bundle.ReadGraphFile(o.Graph)
	if err != nil {
		return adapt.Graph{}, err
	}
	var inputs []bundle.Input
	for _, set := range o.Sets {
		inputs = append(inputs, bundle.InputOf(set))
	}
	graph, err := adapt.Fit(encoded, inputs)
	if err != nil {
		return graph, fmt.Errorf("%s: %w", o.Graph, err)
	}
	return graph, nil
}

// date counts the label's lag in trading days that the workspace knows. Any that it lacks only make the date later.
func (o OwnModel) date(m *bundle.Manifest) error {
	history, err := LoadHistory(o.Workspace)
	if err == nil {
		err = history.Cover(o.TrainedTo, o.TrainedTo, Reach{Back: 1, Ahead: 2 * o.Label.Lag()})
	}
	if err != nil {
		return err
	}
	known, reached := o.Label.KnownOn(history.Panel.Calendar(), o.TrainedTo)
	if !reached {
		return fmt.Errorf("%s of %s is known up to %d trading days later, which the workspace does not reach; "+
			"give --trained-to the last date that had a label, or import the calendar", o.Label.Name, o.TrainedTo, o.Label.Lag())
	}
	m.Training = bundle.Training{To: o.TrainedTo, LabelsKnownOn: known}
	if m.FirstDate = cmp.Or(o.FirstDate, history.Panel.Calendar().NextOpen(known)); m.FirstDate <= known {
		return fmt.Errorf("--first-date %s is not after %s, which the labels of %s have seen; give a later one, or none", m.FirstDate, known, o.TrainedTo)
	}
	return nil
}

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
