package service

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/target"
	"github.com/dailyalpha/dailyalpha/store"
)

// Targets exports each account's latest targets from each day's final.
func (e *Export) Targets(ctx context.Context) error {
	snapshot, err := e.Workspace.Snapshot()
	if err != nil {
		return err
	}
	latest, blocked := map[store.Slot]store.Publication{}, 0
	for _, p := range snapshot.Targets {
		if p.Date >= e.From && p.Date <= e.To {
			latest[p.Slot] = p
		}
	}
	for _, slot := range slices.SortedFunc(maps.Keys(latest), byDate) {
		p, err := snapshot.ReadTargets(latest[slot])
		if err != nil {
			return err
		}
		if p.Status == target.Blocked {
			blocked++
		}
		t := store.TargetsTable(p.Set)
		t.Columns = append(t.Columns, &dataset.Column{
			Name: "replaces", Type: dataset.Text, Nullable: true, Texts: slices.Repeat([]string{p.Replaces}, t.Len()),
		})
		if err := cmp.Or(ctx.Err(), e.Emit(t)); err != nil {
			return err
		}
	}
	if blocked > 0 {
		e.Caveats = append(e.Caveats, fmt.Sprintf("%d of the %d sets of targets are blocked; each is one row, which says why", blocked, len(latest)))
	}
	return nil
}

func byDate(a, b store.Slot) int {
	return cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(a.Owner(), b.Owner()))
}
