package service

import (
	"errors"
	"slices"

	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// scoreDay goes on after a signal has failed, as the others do not depend on it, and returns the first failure that counts.
func (b Batch) scoreDay(s *scoring, history *History, day market.Date, signals []engine.Signal) (today []scored, err error) {
	view, all := engine.AtClose(history.Panel, day), signals
	if len(b.Signals) == 0 {
		all = slices.Concat(signals, s.shadows(day))
	}
	failures := make([]error, len(all))
	for i, signal := range all {
		var r *run.Run
		if r, failures[i] = s.Score(view, signal); failures[i] == nil {
			today = append(today, scored{r, destinations(b.Sinks, signal)})
		} else if i == len(signals)-1 && len(today) == 0 { // shadows do not make up for every signal failing
			return nil, failures[0]
		}
	}
	for i, failure := range failures {
		switch {
		case failure == nil:
		case len(b.Signals) > 0 || !s.isTooEarly(history, all[i], day, failure):
			return today, failure
		case b.TooEarly != nil:
			b.TooEarly(all[i].Name, failure)
		}
	}
	return today, nil
}

// isTooEarly reports whether a signal failed only because its models or the bars begin too late for a day.
func (s *scoring) isTooEarly(history *History, signal engine.Signal, day market.Date, failure error) bool {
	days := len(history.Panel.Calendar().Between(history.snapshot.Pieces(dataset.DailyBars)[0].First, day))
	return errors.Is(failure, engine.ErrTooEarly) || errors.Is(failure, panel.ErrHistory) &&
		slices.ContainsFunc(s.needs([]engine.Signal{signal}).Sets, func(set features.Set) bool { return set.Describe().Required > days })
}
