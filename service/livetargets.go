package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/target"
	"github.com/dailyalpha/dailyalpha/store"
)

const (
	// replanAfter is when targets that could not be read or stored are tried again.
	replanAfter = 10 * time.Second
	// restlessAfter is for how long beyond the quiet period holdings may keep arriving before that is a fault.
	restlessAfter = time.Minute
)

var (
	errStopping = errors.New("the engine is stopping")
	errRestless = errors.New("targets are made once market.holdings is quiet for live.quiet, and it has not been; send holdings once after the close")
)

// liveTargets runs the planner beside the engine's loop, which it never holds up. The loop offers it the state of
// the workspace whenever that is one to plan on; it then brings the targets into line with that.
type liveTargets struct {
	*planner
	live   *Live
	inputs []*dataset.Schema // beside finals, what makes it plan again

	// These belong to the engine's loop.
	holdingsFrom, holdingsAt time.Time // the first and last arrival since the last quiet period
	seen                     *store.Snapshot
	waiting                  notice

	offered, planned atomic.Pointer[offer] // offered is nil while the feed is unsettled
	wake             chan struct{}
	stopped          chan struct{}
}

// offer is a state of the workspace. holdings is the part of it that must be taken exactly as offered.
type offer struct{ holdings, rest string }

func newLiveTargets(l *Live) *liveTargets {
	p := newPlanner(l.Setup, l.TargetSinks)
	t := &liveTargets{
		planner: p, live: l, inputs: []*dataset.Schema{dataset.Holdings, dataset.Calendar}, wake: make(chan struct{}, 1), stopped: make(chan struct{}),
		waiting: notice{log: l.Log, what: "waiting for holdings", watch: l.Watch, stage: Stage{Name: Awaiting}},
	}
	for _, m := range p.mandates {
		t.inputs = append(t.inputs, m.Trader.Needs().Inputs...)
	}
	// Bars count through the final that they change.
	t.inputs = slices.DeleteFunc(t.inputs, func(schema *dataset.Schema) bool { return schema == dataset.DailyBars })
	return t
}

// markDue notes, in the commit of a final, that it is to have targets, so that a crash cannot lose them.
func (t *liveTargets) markDue(m *store.Manifest, slot store.Slot) {
	if t.follows(slot) && !slices.Contains(m.TargetsDue, slot) {
		m.TargetsDue = append(m.TargetsDue, slot)
	}
}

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
		nudge(t.wake)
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

// start plans until stop is called. stored is called after each new set.
func (t *liveTargets) start(ctx context.Context, stored func()) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		defer close(t.stopped)
		trouble := notice{log: t.live.Log, what: "making targets", watch: t.live.Watch, stage: Stage{Name: Targeting}}
		var retry <-chan time.Time
		for failed := false; ; {
			select {
			case <-t.wake:
			case <-retry:
			case <-ctx.Done():
				return
			}
			if offered := t.offered.Load(); offered != nil && (failed || !t.isCurrent()) {
				err := t.planOn(ctx, offered, stored)
				if failed, retry = err != nil, time.After(replanAfter); ctx.Err() == nil && !errors.Is(err, errOvertaken) {
					trouble.report(err)
				}
			}
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}

// planOn plans the finals that are due, and each signal's newest, whose targets follow every correction.
func (t *liveTargets) planOn(ctx context.Context, offered *offer, stored func()) error {
	snapshot, err := t.Workspace.Snapshot()
	if err != nil {
		return err
	}
	if t.offerOf(snapshot).holdings != offered.holdings {
		return errOvertaken
	}
	finals, newest := slices.Clone(snapshot.TargetsDue), newestFinals(snapshot.Publications)
	for _, m := range t.mandates {
		if day, scored := newest[m.Signal]; scored {
			finals = append(finals, finalSlot(m.Signal, day))
		}
	}
	unread, err := t.plan(ctx, snapshot, finals, func(p target.Publication, isNew bool) {
		stored()
		t.tell(p, isNew)
	})
	if err == nil { // what could not be read has been stored as a block, which is to go out
		t.planned.Store(offered)
	}
	return cmp.Or(err, unread)
}

// tell logs a new set, and shows an account as blocked for as long as its last set is.
func (t *liveTargets) tell(p target.Publication, isNew bool) {
	var blocked error
	if p.Status == target.Blocked {
		blocked = errors.New(p.WhyBlocked())
	}
	t.live.Watch.trouble(Stage{Targeting, p.Account}, blocked)
	log := t.live.Log.With(zap.String("account", p.Account), zap.Stringer("trade_date", p.TradeDate),
		zap.String("id", p.ID), zap.String("run", p.RunID), zap.String("replaces", p.Replaces))
	if buys, sells, flagged := p.Counts(); blocked == nil && isNew {
		log.Info("targets", zap.String("status", string(p.Status)), zap.Int("buys", buys), zap.Int("sells", sells), zap.Int("flagged", flagged),
			zap.Any("allowed", p.Allowed), zap.Any("relaxed", p.Relaxed), zap.Strings("caveats", p.Caveats))
	} else if blocked != nil && (isNew || t.planned.Load() == nil) { // a block that outlasts a restart is told again
		log.Error("targets are blocked", zap.Error(blocked))
	}
}
