package service

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/target"
	"github.com/dailyalpha/dailyalpha/store"
)

// replanAfter is when targets that could not be read or stored are tried again.
const replanAfter = 10 * time.Second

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
