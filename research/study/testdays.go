package study

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/research/evaluate"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/trainer"
)

// groups is how many parts each day's stocks are cut into.
const groups = 10

// testDay is a day that is scored out of sample. Its features stay on disk.
type testDay struct {
	*evaluate.Outcome
	files   trainer.Day
	version *version
	stocks  int // in the universe
}

// scores has, for each test day, a score for each stock that is measured.
type scores [][]float64

// loadDays finds what followed each test day.
func (s *study) loadDays(ctx context.Context, w *walk) error {
	wanted, planned := map[market.Date]*testDay{}, 0
	for _, v := range w.versions {
		for _, files := range s.bench.Files(w.Recipe, v.tested) {
			wanted[files.Date] = &testDay{files: files, version: v}
		}
		planned += len(v.tested)
	}
	sweep := &service.Sweep{
		History: s.bench.History, Universe: s.bench.Universe, Wanted: func(date market.Date) bool { return wanted[date] != nil },
		From: w.versions[0].tested[0], To: slices.Max(w.versions[len(w.versions)-1].tested),
	}
	err := sweep.Universes(ctx, service.Reach{Back: 1, Ahead: w.Label.Lag()}, func(u features.Universe) (err error) {
		day := wanted[u.Date]
		if day.Outcome, err = evaluate.NewOutcome(s.bench.History.Panel, u, w.Label, groups); err == nil {
			day.stocks, w.days = len(u.Symbols), append(w.days, day)
		}
		return err
	})
	if w.notes = append(w.notes, sweep.Caveats()...); len(wanted) < planned {
		w.notes = append(w.notes, fmt.Sprintf("%d test days are left out, as the history is incomplete around them", planned-len(wanted)))
	}
	if err == nil && len(w.days) == 0 {
		return errors.Join(errors.New("no day can be tested; import the bars that are missing, or choose other dates"), errors.Join(sweep.LeftOut...))
	}
	return err
}

// inputs reads a day's features, by their names in the graph.
func (w *walk) inputs(day *testDay) (inputs map[string][]float32, err error) {
	inputs = map[string][]float32{}
	for i, input := range w.Inputs {
		if inputs[input.Name], err = trainer.ReadRows(day.files.Inputs[i]); err != nil {
			return nil, err
		}
	}
	return inputs, nil
}

// predict returns the scores of the stocks that are measured. The model sees the whole universe, as it does live.
func (d *testDay) predict(model service.LoadedModel, inputs map[string][]float32) ([]float64, error) {
	prediction, err := model.Predict(inputs, d.stocks)
	if err != nil {
		return nil, err
	}
	own := make([]float64, len(d.Rows))
	for i, row := range d.Rows {
		own[i] = float64(prediction.Scores[0][row])
	}
	return own, nil
}
