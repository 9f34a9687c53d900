package service

import (
	"cmp"
	"context"
	"errors"

	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/market/target"
	"github.com/dailyalpha/dailyalpha/sink"
	"github.com/dailyalpha/dailyalpha/store"
)

// BatchTargets says where a batch sends the targets of the accounts in its settings.
type BatchTargets struct {
	Sinks []sink.Targets
	// Committed is told of each set once it is stored, or found to be unchanged.
	Committed func(target.Publication)

	planner *planner
	// failed is kept for the batch's end, as it must not stop the scoring.
	failed *error
}

func (t *BatchTargets) begin(setup Setup) {
	t.failed, t.planner = new(error), newPlanner(setup, t.Sinks)
}

func (t *BatchTargets) failure() error { return *t.failed }

// follow stores and delivers the targets of runs that have been stored.
func (t *BatchTargets) follow(ctx context.Context, runs []*run.Run) {
	var finals []store.Slot
	for _, r := range runs {
		if slot := store.SlotOf(r); t.planner.follows(slot) {
			finals = append(finals, slot)
		}
	}
	if len(finals) == 0 {
		return
	}
	made := map[string]bool{}
	*t.failed = cmp.Or(*t.failed, t.plan(ctx, finals, func(p target.Publication, _ bool) {
		if !made[p.ID] && t.Committed != nil {
			t.Committed(p)
		}
		made[p.ID] = true
	}))
	// What a standby has stored is not this batch's to send.
	may := func(p store.Publication) bool { return t.planner.Settings.Live.Election == "" || made[p.RunID] }
	for _, to := range t.Sinks {
		*t.failed = cmp.Or(*t.failed, (&courier{workspace: t.planner.Workspace, sink: targetsRoute{to}, may: may}).deliver(ctx))
	}
}

// plan starts again when an import or an engine beside the batch overtakes it, but not for ever.
func (t *BatchTargets) plan(ctx context.Context, finals []store.Slot, told func(target.Publication, bool)) error {
	const attempts = 3
	for attempt := 1; ; attempt++ {
		snapshot, err := t.planner.Workspace.Snapshot()
		if err != nil {
			return err
		}
		unread, err := t.planner.plan(ctx, snapshot, finals, told)
		if !errors.Is(err, errOvertaken) || attempt == attempts {
			return cmp.Or(err, unread)
		}
	}
}
