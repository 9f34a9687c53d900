package train

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/label"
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

	fileOf := func(day market.Date) int {
		return slices.IndexFunc(files, func(file *examplesFile) bool { return file.days.Has(day) })
	}
	sweep := &service.Sweep{
		History: t.history, Universe: t.Settings.Universe, From: m.fold.Training[0], To: last(m.fold.Validation),
		Wanted: func(day market.Date) bool { return fileOf(day) >= 0 },
	}
	err = sweep.Features(ctx, m.set, m.label.Lag(), func(u features.Universe, values features.Values) error {
		labels, err := m.label.Compute(t.history.Panel, u)
		if err != nil {
			return err
		}
		return files[fileOf(u.Date)].add(values.Data, labels)
	})
	for _, caveat := range sweep.Caveats() {
		t.say("%s", caveat)
	}
	if err == nil && slices.ContainsFunc(files, func(file *examplesFile) bool { return file.written == 0 }) {
		err = fmt.Errorf("no day is left on which to train or validate with %s; import more history", set.Name)
	}
	return err
}
