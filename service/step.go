package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/wait"
)

const (
	// idleWait is the longest that one poll waits, and so how late a quiet period can be noticed.
	idleWait = 100 * time.Millisecond
	// Records that no run has committed are committed after this long, or at this number.
	checkpointAfter = 10 * time.Second
	checkpointRows  = 1 << 21
	// importsCheckedEvery is how soon an import beside the engine is noticed.
	importsCheckedEvery = time.Second
)

// step reads one round and does all that is then due. whole says that the round reached Kafka.
func (s *session) step(ctx context.Context) (whole bool, err error) {
	thorough, patience := s.engine.Expectant(s.Now()), idleWait
	if thorough {
		patience = 0
	}
	round, err := s.intake.read(ctx, patience, thorough, s.engine.Paused(), s.Now)
	if gap, isGap := errors.AsType[*broker.GapError](err); isGap {
		return false, s.crossGap(gap)
	}
	if ctx.Err() == nil {
		s.reading.report(err)
	}
	if err != nil && round == nil {
		return false, wait.For(ctx, idleWait)
	}
	began := time.Now()
	s.engine.Receive(s.Now(), round, thorough)
	s.targets.noteRound(round, s.intake.lastRead)
	if slices.ContainsFunc(round, hasRecords) {
		s.Watch.ended(Stage{Name: Applying}, began)
	}
	if s.publisher.leads() {
		s.intake.rejects.flush(ctx)
	} else if s.standing { // the publisher reads the same records, unless it has just died
		s.intake.rejects.dropBefore(time.Now().Add(-handoverWindow))
	}
	for task, due := s.engine.Next(s.Now()); due; task, due = s.engine.Next(s.Now()) {
		if err := s.do(ctx, task); err != nil {
			s.unstored = true
			return true, err
		}
	}
	return true, cmp.Or(ctx.Err(), s.tidy(ctx))
}

func (s *session) crossGap(gap *broker.GapError) error {
	if !s.AcceptGaps {
		return fmt.Errorf("%w; import what is missing, then start once with --accept-gaps", gap)
	}
	s.Log.Error("going on past a gap", zap.Error(gap))
	s.intake.moveTo(gap.Partition, gap.Earliest)
	s.intake.connect(s.Connect)
	return nil
}

// tidy does what is needed now and then.
func (s *session) tidy(ctx context.Context) error {
	now := s.Now()
	if s.intake.moved && now.Sub(s.committedAt) > checkpointAfter || s.intake.rows > checkpointRows {
		if err := s.commit(ctx, nil); err != nil {
			return err
		}
	}
	if err := s.offerTargets(ctx, now); err != nil {
		return err
	}
	s.compactor.startIfDue(now, s.intake.lastRead)
	if s.closed != 0 && now.Sub(s.intake.lastRead) > lull { // a feed of daily bars alone leaves no time at the next open
		s.prepareVotes(s.history.Panel.Calendar().NextOpen(s.closed))
		s.closed = 0
	}
	if now.Sub(s.checkedAt) < importsCheckedEvery {
		return nil
	}
	s.checkedAt = now
	var heldBack error
	share, held := s.engine.HeldBack(now)
	s.Watch.update(func(state *State) { state.HeldBack, state.HeldShare = held, share })
	if held {
		heldBack = fmt.Errorf("the final of %s is held back: only %.1f%% of the expected stocks have a bar", s.engine.Progress().Day, 100*share)
	}
	s.held.report(heldBack)
	if len(s.refold) > 0 {
		s.storing.report(s.refoldLateMinutes(ctx))
	}
	snapshot, err := s.Workspace.Snapshot()
	if err != nil || snapshot.Imports == s.imports {
		return err
	}
	s.Log.Info("loading imported data")
	if err := s.commit(ctx, nil); err != nil {
		return err
	}
	return s.loadHistory(s.history.snapshot)
}
