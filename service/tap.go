package service

import (
	"slices"
	"sync"
	"time"

	"github.com/dailyalpha/dailyalpha/aggregate"
	"github.com/dailyalpha/dailyalpha/inference"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// Sample is what went into a model for a final and what came out, from which drift is measured. Nothing changes it.
type Sample struct {
	Date   market.Date
	Bundle *bundle.Bundle
	Inputs map[string][]float32
	Scores [][]float32 // raw, by seed
}

// tap is a Runtime that keeps hold of each model's first prediction after it is opened. It copies nothing.
type tap struct {
	Runtime
	watch *Watch

	mu     sync.Mutex
	caught map[string]*Sample // nil while it is shut
}

type tappedModel struct {
	LoadedModel
	bundle *bundle.Bundle
	tap    *tap
}

func (t *tap) Load(b *bundle.Bundle) (LoadedModel, error) {
	model, err := t.Runtime.Load(b)
	if err != nil {
		return nil, err
	}
	t.watch.update(func(s *State) { s.LabelsKnownOn[b.Hash] = b.Training.LabelsKnownOn })
	return tappedModel{model, b, t}, nil
}

func (m tappedModel) Predict(inputs map[string][]float32, stocks int) (inference.Prediction, error) {
	began := time.Now()
	prediction, err := m.LoadedModel.Predict(inputs, stocks)
	m.tap.mu.Lock()
	defer m.tap.mu.Unlock()
	if name := m.bundle.Model; err == nil && m.tap.caught != nil && m.tap.caught[name] == nil {
		m.tap.caught[name] = &Sample{Bundle: m.bundle, Inputs: inputs, Scores: prediction.Scores}
		m.tap.watch.ended(Stage{Predicting, name}, began)
	}
	return prediction, err
}

func (t *tap) open() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.caught = map[string]*Sample{}
}

// shut gives the watch the samples behind the finals among some runs. Training saw whole days, so a preview
// would always seem to drift.
func (t *tap) shut(runs []*run.Run) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range runs {
		for model, scores := range r.ModelScores {
			if sample := t.caught[model]; t.watch != nil && r.Kind == run.Final && sample != nil && sample.gave(scores) {
				sample.Date = r.Date
				t.watch.update(func(s *State) { s.Samples[model] = sample })
				delete(t.caught, model)
			}
		}
	}
	t.caught = nil
}

// gave tells the day's own prediction from one that was made for an earlier day's IC.
func (s *Sample) gave(scores []float64) bool {
	merged, _, err := aggregate.MergeSeeds(s.Scores)
	return err == nil && slices.Equal(merged, scores)
}
