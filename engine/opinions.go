package engine

import (
	"errors"
	"fmt"
	"sync"

	"github.com/dailyalpha/dailyalpha/aggregate"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// opinion is what one model says of one day, or in err why it says nothing.
type opinion struct {
	model   string
	day     market.Date
	version *Version
	source  uint64 // a hash of everything that decides the scores
	err     error

	scores, spread, deviation []float64
	degraded                  []run.Degradation
}

func (o opinion) counts() bool { return o.err == nil }

// daysRequired returns the longest window without which one of the opinions could not have been formed.
func daysRequired(opinions []opinion) int {
	days := 1
	for _, o := range opinions {
		for i := 0; o.err == nil && i < len(o.version.sets); i++ {
			days = max(days, o.version.sets[i].Describe().Required)
		}
	}
	return days
}

func isHistory(err error) bool { return errors.Is(err, panel.ErrHistory) }

// choose starts an opinion for each model by finding its version.
func (s *Scorer) choose(models []string, day market.Date, load bool) ([]opinion, error) {
	opinions := make([]opinion, len(models))
	for i, model := range models {
		version, err := s.Models.For(model, day, load)
		if err != nil && !isNoVersion(err) {
			return nil, err
		}
		if err == nil && day < version.FirstDate {
			return nil, fmt.Errorf("%s may not score %s", version, day)
		}
		opinions[i] = opinion{model: model, day: day, version: version, err: err}
	}
	return opinions, nil
}

// form fills in identified opinions. Each feature set is computed once, and the models run side by side.
// expected gives the days that a model will be asked about.
func (s *Scorer) form(p *panel.Panel, u features.Universe, opinions []opinion, expected func(model string) market.Calendar) {
	computed := map[string]func() (features.Values, error){}
	var running sync.WaitGroup
	for i := range opinions {
		o := &opinions[i]
		if o.err != nil {
			continue
		}
		if known, found := s.latest[o.model]; found && known.day == o.day && known.source == o.source {
			known.version = o.version
			*o = known
			continue
		}
		inputs := make([]func() (features.Values, error), len(o.version.sets))
		for j, set := range o.version.sets {
			name := set.Describe().Name
			if computed[name] == nil {
				ahead := s.aheadOf(set)
				computed[name] = sync.OnceValues(func() (features.Values, error) { return ahead.compute(p, u, s.Universe, expected(o.model)) })
			}
			inputs[j] = computed[name]
		}
		running.Go(func() { o.err = o.predict(inputs, len(u.Symbols)) })
	}
	running.Wait()
}

// remember keeps a run's opinions for other signals that have the same models.
func (s *Scorer) remember(opinions []opinion) {
	if s.latest == nil {
		s.latest = map[string]opinion{}
	}
	for _, o := range opinions {
		if o.counts() {
			o.version = nil // it may be unloaded
			s.latest[o.model] = o
		}
	}
}

func (o *opinion) predict(inputs []func() (features.Values, error), stocks int) error {
	named := map[string][]float32{}
	for i, compute := range inputs {
		values, err := compute()
		if err != nil {
			return err
		}
		named[o.version.Inputs[i].Name], o.degraded = values.Data, append(o.degraded, values.Degraded...)
	}
	prediction, err := o.version.Predict(named, stocks)
	if err != nil {
		return err
	}
	if o.scores, o.spread, err = aggregate.MergeSeeds(prediction.Scores); err == nil && prediction.Deviations != nil {
		o.deviation, err = aggregate.Mean(prediction.Deviations)
	}
	return err
}
