package train

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/service"
)

// material is what the models of one feature set and label are fitted on.
type material struct {
	set   features.Set
	label label.Label
	fold  Fold
	// Seeds take turns among these, each of which samples other days.
	training, validation []*examplesFile
}

// prepare writes a fold's examples. Days whose windows or labels cross a gap in the history are left out, and counted.
func (t *Trainer) prepare(ctx context.Context, m *material, dir string) (err error) {
	set, every := m.set.Describe(), t.Settings.Train.Every
	samples := min(t.Settings.Train.Seeds, every)
	var files []*examplesFile
	defer func() {
		for _, file := range files {
			err = errors.Join(err, file.close())
		}
	}()
	for i := range 2 * samples {
		part := [...]market.Calendar{m.fold.Training, m.fold.Validation}[i/samples]
		path := filepath.Join(dir, fmt.Sprintf("%s-%s-%d.arrow", set.Name, m.label.Name, i))
		file, err := createExamples(path, sample(part, every, i%samples*every/samples), set)
		if err != nil {
			return err
		}
		files = append(files, file)
	}
	m.training, m.validation = files[:samples], files[samples:]

	var gaps []error
	reach := service.ReachOf(m.set)
	reach.Ahead = m.label.Lag()
	err = t.history.Walk(ctx, m.fold.Training[0], m.fold.LabelsKnownOn, reach, func(days market.Calendar) error {
		for _, day := range days {
			i := slices.IndexFunc(files, func(file *examplesFile) bool { return file.days.Has(day) })
			if i < 0 {
				continue
			}
			if err := t.addDay(files[i], m, day); errors.Is(err, panel.ErrHistory) {
				gaps = append(gaps, err)
			} else if err != nil {
				return err
			}
		}
		return nil
	})
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(files, func(file *examplesFile) bool { return file.written == 0 }):
		return errors.Join(append([]error{errors.New("no day is left to train or validate on")}, gaps[:min(1, len(gaps))]...)...)
	case len(gaps) > 0:
		t.say("left out %d days, the first because %v", len(gaps), gaps[0])
	}
	return nil
}

func (t *Trainer) addDay(file *examplesFile, m *material, day market.Date) error {
	p := t.history.Panel
	universe, err := features.UniverseOn(p, day, t.Settings.Universe)
	if err != nil {
		return err
	}
	values, err := features.ComputeOne(m.set, p, universe)
	if err != nil {
		return err
	}
	labels, err := m.label.Compute(p, universe)
	if err != nil {
		return err
	}
	return file.add(values.Data, labels)
}
