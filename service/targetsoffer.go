package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/internal/wait"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store"
)

// restlessAfter is for how long beyond the quiet period holdings may keep arriving before that is a fault.
const restlessAfter = time.Minute

var (
	errStopping = errors.New("the engine is stopping")
	errRestless = errors.New("targets are made once market.holdings is quiet for live.quiet, and it has not been; send holdings once after the close")
)

// offer is a state of the workspace. holdings is the part of it that must be taken exactly as offered.
type offer struct{ holdings, rest string }

func (t *liveTargets) noteRound(round []engine.Batch, now time.Time) {
	if slices.ContainsFunc(round, func(b engine.Batch) bool { return hasRecords(b) && b.Table.Schema == dataset.Holdings }) {
		t.holdingsFrom, t.holdingsAt = cmp.Or(t.holdingsFrom, now), now
	}
}

// offerTargets lets the planner go ahead when all has been read and the holdings have stopped arriving:
// half of an account's records would look like an account that holds less.
func (s *session) offerTargets(ctx context.Context, now time.Time) error {
	t, quiet := s.targets, s.Settings.Live.Quiet
	if len(t.mandates) == 0 {
		return nil
	}
	if t.holdingsAt = cmp.Or(t.holdingsAt, now); now.Sub(t.holdingsAt) < quiet || !s.engine.UpToDate(now) {
		if !t.holdingsFrom.IsZero() && t.holdingsAt.Sub(t.holdingsFrom) > quiet+restlessAfter {
			t.waiting.report(errRestless)
		}
		t.offered.Store(nil)
		t.seen = nil
		return nil
	}
	t.holdingsFrom = time.Time{}
	t.waiting.report(nil)
	if slices.ContainsFunc(s.intake.tables, func(held *dataset.Table) bool { return held.Schema == dataset.Holdings }) {
		if err := s.commit(ctx, nil); err != nil {
			return err
		}
	}
	if t.seen != s.history.snapshot {
		t.seen = s.history.snapshot
		t.offered.Store(t.offerOf(t.seen))
		wait.Wake(t.wake)
	}
	return nil
}

func (t *liveTargets) offerOf(snapshot *store.Snapshot) *offer {
	var lastFinal time.Time
	for _, p := range slices.Backward(snapshot.Publications) {
		if t.follows(p.Slot) {
			lastFinal = p.At
			break
		}
	}
	return &offer{t.inputsOf(&snapshot.Manifest, dataset.Holdings), fmt.Sprint(t.inputsOf(&snapshot.Manifest, t.inputs...), lastFinal)}
}

func (t *liveTargets) isCurrent() bool {
	offered, planned := t.offered.Load(), t.planned.Load()
	return offered != nil && planned != nil && *offered == *planned
}

// awaitCurrent keeps a new leader from replacing the other engine's targets by older ones of its own.
func (t *liveTargets) awaitCurrent(ctx context.Context) error {
	for !t.isCurrent() {
		select {
		case <-time.After(idleWait):
		case <-t.stopped:
			return errStopping
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
