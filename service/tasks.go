package service

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/store"
)

// scored is a run on its way to the workspace.
type scored struct {
	*run.Run
	sinks []string
}

func (s *session) do(ctx context.Context, task engine.Task) error {
	if task.Opens != 0 {
		defer s.Watch.ended(Stage{Name: Opening}, time.Now())
		return s.openDay(ctx, task.Opens)
	}
	if task.Folded != nil && task.Folded.Len() > 0 {
		s.intake.hold(task.Folded)
	}
	if err := s.completeHistory(ctx); err != nil {
		return err
	}
	signals := slices.DeleteFunc(slices.Clone(s.scoring.signals), func(signal engine.Signal) bool {
		return !slices.Contains(task.Signals, signal.Name)
	})
	err := s.publish(ctx, task.View, signals)
	if err == nil && task.View.Kind == run.Final && task.View.Date == s.engine.Progress().Day {
		s.closed = task.View.Date
		s.showICs(task.View.Date)
		s.compactor.want(task.View.Date, s.Now())
		err = s.publish(ctx, task.View, s.scoring.shadows(task.View.Date)) // after the signals, so as not to delay them
	}
	return err
}

// completeHistory reads from the workspace what the latest records have made necessary, which is seldom anything.
func (s *session) completeHistory(ctx context.Context) error {
	if len(s.history.Panel.OutdatedSummaries()) == 0 {
		return s.history.completeListings()
	}
	if err := s.commit(ctx, nil); err != nil {
		return err
	}
	return s.history.Cover(s.engine.Oldest(), s.engine.Progress().Day, s.reach)
}

// publish scores, stores and announces one signal after another, so that none waits for those that follow it.
// A signal that fails holds up no other. After a crash between two, the progress still owes the rest.
func (s *session) publish(ctx context.Context, view engine.View, signals []engine.Signal) error {
	var runs []*run.Run
	s.tap.open()
	defer func() { s.tap.shut(runs) }()
	for _, signal := range signals {
		stage, began := Stage{Scoring, signal.Name}, time.Now()
		r, err := s.scoring.Score(view, signal)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if s.Watch.trouble(stage, err); err != nil {
			s.logFailure(view, signal, err)
			continue
		}
		s.Watch.ended(stage, began)
		if view.Kind == run.Final {
			s.engine.Scored(view.Date, signal.Name)
		}
		ready := time.Now()
		if err := s.commit(ctx, &scored{r, destinations(s.Sinks, signal)}); err != nil {
			return err
		}
		runs = append(runs, r)
		s.publisher.announce(runs)
		s.Watch.ended(Stage{Name: Storing}, ready)
		s.Log.Info(string(r.Kind), zap.String("signal", r.Signal), zap.String("as_of", r.AsOf.Format("2006-01-02 15:04")),
			zap.Int("stocks", len(r.Symbols)), zap.Int("missing", len(r.Missing)), zap.Any("degraded", r.Degraded),
			zap.String("id", r.ID), zap.Duration("scoring", ready.Sub(began)), zap.Duration("storing", time.Since(ready)))
	}
	return nil
}

func (s *session) logFailure(view engine.View, signal engine.Signal, err error) {
	slot := store.Slot{Signal: signal.Name, Date: view.Date, Kind: view.Kind}
	if s.failures[slot] != err.Error() {
		s.failures[slot] = err.Error()
		s.Log.Error(fmt.Sprintf("no %s for %s", view.Kind, view.Date), zap.String("signal", signal.Name), zap.Error(err))
	}
}

// openDay moves the history on to a new day. It is the only place where models change.
func (s *session) openDay(ctx context.Context, day market.Date) error {
	// Whatever is loaded next must not be older than what the panel holds.
	if err := s.commit(ctx, nil); err != nil {
		return err
	}
	if err := s.scoring.models.refresh(); err != nil {
		s.Log.Error("the models folder cannot be read, so the same models serve on", zap.Error(err))
	}
	if reach := s.scoring.reach(s.scoring.withShadows()); !reflect.DeepEqual(reach, s.reach) {
		if err := s.loadHistory(s.history.snapshot); err != nil { // a new model reads more, or less
			return err
		}
	}
	s.history.arriving, s.closed = day, 0
	if err := s.history.Cover(s.engine.Oldest(), day, s.reach); err != nil {
		return err
	}
	s.releaseMinutes()
	for slot := range s.failures {
		if slot.Date < s.engine.Oldest() {
			delete(s.failures, slot)
		}
	}
	s.prepare(day)
	s.compactor.want(day-1, s.Now())
	return nil
}
