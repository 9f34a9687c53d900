package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/inference/adapt"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/inference/catalog"
	"github.com/dailyalpha/dailyalpha/market"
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
