package study

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/research/train"
	"github.com/dailyalpha/dailyalpha/service"
)

// importanceDays bounds the test days that are scored again for every feature.
const importanceDays = 100

// Importance is what a model loses when one feature is shuffled among each day's stocks.
type Importance struct {
	Feature    string  `json:"feature"`
	Set        string  `json:"set"`
	RankICLost float64 `json:"rank_ic_lost"`
	Varies     bool    `json:"varies"` // between stocks, on some day
}

// feature is a column of an input, or one channel on all the days of a window.
type feature struct {
	Importance
	columns []int
	width   int
	losses  []float64
}

func (w *walk) features() (all []*feature) {
	for i, input := range w.Inputs {
		if input.PerDay {
			continue
		}
		names, first := w.Sets[i].Describe().Columns, len(all)
		channels := input.Shape[len(input.Shape)-1]
		// A window's columns end in how many days ago they are.
		isWindow := len(input.Shape) == 2 && strings.HasSuffix(names[len(names)-1], "_0")
		for column, name := range names {
			if !isWindow || column < channels {
				if isWindow {
					name = strings.TrimSuffix(names[len(names)-channels+column], "_0")
				}
				all = append(all, &feature{Feature: name, Set: input.Name, width: len(names)})
			}
			f := all[first+column%(len(all)-first)]
			f.columns = append(f.columns, column)
		}
	}
	return all
}

// shuffled returns the inputs with the feature dealt out to other stocks, or nil if it is the same for all.
func (f *feature) shuffled(inputs map[string][]float32, order []int) map[string][]float32 {
	given := inputs[f.Set]
	values, changed := slices.Clone(given), false
	for to, from := range order {
		for _, column := range f.columns {
			values[to*f.width+column] = given[from*f.width+column]
			changed = changed || values[to*f.width+column] != given[to*f.width+column]
		}
	}
	if !changed {
		return nil
	}
	inputs = maps.Clone(inputs)
	inputs[f.Set] = values
	return inputs
}

// importance measures the first seed, whose scores are given, and returns the most important feature first.
func (s *study) importance(ctx context.Context, w *walk, first scores) (ranked []Importance, err error) {
	all, every := w.features(), 1+(len(w.days)-1)/importanceDays
	err = s.visitDays(ctx, w, trial{Seeds, 0}, func(train.Fit) {}, func(i int, model service.LoadedModel, inputs map[string][]float32) error {
		if i%every != 0 {
			return nil
		}
		day := w.days[i]
		whole, order := day.RankIC(first[i]), randomFor("importance", day.Date).Perm(day.stocks)
		return parallel.Try(len(all), func(n int) error {
			f, loss := all[n], 0.0
			if changed := f.shuffled(inputs, order); changed != nil {
				own, err := day.predict(model, changed)
				if err != nil {
					return err
				}
				f.Varies, loss = true, whole-day.RankIC(own)
			}
			f.losses = append(f.losses, loss)
			return nil
		})
	})
	for _, f := range all {
		f.RankICLost = crosssection.Mean(f.losses)
		ranked = append(ranked, f.Importance)
	}
	slices.SortStableFunc(ranked, func(a, b Importance) int { return cmp.Compare(b.RankICLost, a.RankICLost) })
	return ranked, err
}
