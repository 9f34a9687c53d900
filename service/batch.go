package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/sink"
	"github.com/dailyalpha/dailyalpha/store"
)

// Batch scores days that have ended.
type Batch struct {
	Setup
	Sinks   []sink.Sink
	Targets BatchTargets
	// Without From only one day is scored: the last that is not after To. Without To the batch runs to the latest day.
	From, To market.Date
	// Signals are signals or models. Without any, every signal and every shadow model is scored.
	Signals []string
	// Committed is told of each month's runs once they are stored.
	Committed func([]*run.Run)
	// Progress is told before each month how many of the calendar days are done.
	Progress func(done, total int)
	// TooEarly is told of a signal that was not asked for by name and is left out on a day when others score,
	// because its first model or the first bar comes too late.
	TooEarly func(signal string, why error)
}

// Run scores, stores and delivers a month at a time. It stops after the first day on which a signal fails, and keeps the rest.
func (b Batch) Run(ctx context.Context) error {
	s, err := newScoring(ctx, b.Setup)
	if err != nil {
		return err
	}
	defer s.models.close()
	signals, err := b.chosen(s)
	if err != nil {
		return err
	}
	b.Targets.begin(b.Setup)
	history, err := LoadHistory(b.Workspace)
	if err != nil {
		return err
	}
	from, to, err := b.dates(history)
	if err != nil {
		return err
	}
	reach := s.reach(signals)
	if len(b.Signals) == 0 {
		reach = s.reach(s.withShadows())
	}
	loaded := make(chan struct{})
	go func() { // while the history is read
		defer close(loaded)
		s.models.preload(modelsOf(signals), from)
	}()
	defer func() { <-loaded }()
	scored := 0
	err = history.Walk(ctx, from, to, reach, func(days market.Calendar) error {
		<-loaded
		if scored += len(days); b.Progress != nil && len(days) > 0 {
			b.Progress(int(days[0]-from), int(to-from)+1)
		}
		return b.scoreMonth(ctx, s, history, days, signals)
	})
	if err == nil && scored == 0 {
		if _, err = history.Panel.Days(to, 1); from < to || err == nil {
			err = fmt.Errorf("there is no trading day from %s to %s", from, to)
		}
	}
	return cmp.Or(err, b.Targets.failure())
}

func (b Batch) chosen(s *scoring) ([]engine.Signal, error) {
	if len(b.Signals) == 0 {
		return s.signals, nil
	}
	var signals []engine.Signal
	for _, name := range slices.Compact(slices.Sorted(slices.Values(b.Signals))) {
		signal, err := s.signal(name)
		if err != nil {
			return nil, err
		}
		signals = append(signals, signal)
	}
	return signals, nil
}

func (b Batch) dates(history *History) (from, to market.Date, err error) {
	first, last, err := history.Span()
	if err != nil {
		return 0, 0, err
	}
	from, to = b.From, cmp.Or(b.To, last)
	// A job that asks for today must fail if today's bars have not come, and not pass off yesterday's scores.
	if next := history.Panel.Calendar().NextOpen(last); from > last || from == 0 && to >= next || to < first {
		return 0, 0, fmt.Errorf("there are no daily bars for %s: the workspace has %s to %s; import more", cmp.Or(from, to), first, last)
	}
	if to = min(to, last); from != 0 {
		return from, to, nil
	}
	if to == last {
		return last, last, nil
	}
	if err := history.Cover(to, to, Reach{Back: 1}); err != nil {
		return 0, 0, err
	}
	if days := history.Panel.Calendar().UpTo(to, 1); len(days) == 1 {
		to = days[0]
	}
	return to, to, nil
}

func (b Batch) scoreMonth(ctx context.Context, s *scoring, history *History, days market.Calendar, signals []engine.Signal) error {
	tx := b.Workspace.Begin()
	defer tx.Discard()
	runs, failure := b.stage(tx, s, history, days, signals)
	if len(runs) == 0 {
		return failure
	}
	if _, err := tx.Commit(); err != nil {
		return err
	}
	if b.Committed != nil {
		b.Committed(runs)
	}
	failure = cmp.Or(failure, s.saveICs())
	// What a standby has stored is owed only should it be elected, and is not this batch's to send.
	may := func(p store.Publication) bool {
		return b.Settings.Live.Election == "" || slices.ContainsFunc(runs, func(r *run.Run) bool { return r.ID == p.RunID })
	}
	for _, to := range b.Sinks {
		// One sink's failure does not keep the runs from the others.
		failure = cmp.Or(failure, (&courier{workspace: b.Workspace, sink: runRoute{Sink: to}, may: may}).deliver(ctx))
	}
	b.Targets.follow(ctx, runs)
	return failure
}

// stage writes each day's runs while the next day is scored.
func (b Batch) stage(tx *store.Tx, s *scoring, history *History, days market.Calendar, signals []engine.Signal) (runs []*run.Run, failure error) {
	s.Expect(history.Panel, signals, days)
	var writing errgroup.Group
	for d := 0; d < len(days) && failure == nil; d++ {
		var today []scored
		today, failure = b.scoreDay(s, history, days[d], signals)
		if writing.Wait() != nil {
			break
		}
		writing.Go(func() error {
			for _, each := range today {
				if err := tx.Publish(each.Run, each.sinks); err != nil {
					return err
				}
				runs = append(runs, each.Run)
			}
			return nil
		})
	}
	failure = cmp.Or(writing.Wait(), failure)
	return runs, failure
}
