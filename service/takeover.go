package service

import (
	"context"
	"slices"
	"time"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/sink"
	"github.com/dailyalpha/dailyalpha/store"
)

// handoverWindow is far longer than an election takes. What a standby stored within it, the old publisher may have missed.
const handoverWindow = 5 * time.Minute

// takeOver settles what a standby has stored against what the sink already has from the other engine.
// What is still to be sent is published anew, since readers take the latest time and the other engine's may be later.
func (c *courier) takeOver(ctx context.Context) error {
	if c.ready != nil {
		if err := c.ready(ctx); err != nil {
			return err
		}
	}
	snapshot, err := c.workspace.Snapshot()
	if err != nil {
		return err
	}
	// The newest final is checked even if it was sent, since the other engine may have replaced it since.
	stored := *c.sink.publications(&snapshot.Manifest)
	newest := newestFinals(stored)
	owed := slices.DeleteFunc(slices.Clone(stored), func(p store.Publication) bool {
		return !c.isOwed(p) && (newest[p.Owner()] != p.Date || p.Kind != run.Final || !slices.Contains(p.Sent, c.sink.Name()))
	})
	if len(owed) == 0 {
		return nil
	}
	since := market.MaxDate
	for _, p := range owed {
		since = min(since, p.Date)
	}
	theirs, err := c.sink.Finals(ctx, since)
	if err != nil {
		return err
	}
	_, err = c.workspace.Update(func(m *store.Manifest) {
		now, name, all := time.Now(), c.sink.Name(), c.sink.publications(m)
		for _, p := range owed {
			id, has := theirs[sink.Key{Signal: p.Owner(), Date: p.Date}]
			same := p.Kind == run.Final && id == p.RunID
			all.Settle(p.At, name, same)
			latest := all.Latest(p.Slot)
			if same || latest == nil || latest.RunID != p.RunID || !isLastOwed(owed, p) {
				continue
			}
			// An older final that differs stands as the other engine published it.
			if recent := now.Sub(p.At) < handoverWindow; recent || p.Kind == run.Final && (!has || newest[p.Owner()] == p.Date) {
				anew := store.Publication{Slot: p.Slot, RunID: p.RunID, Path: p.Path, Owed: []string{name}}
				if p.Account != "" { // targets replace those that the desk has, whichever engine made them
					anew.Replaces = id
				}
				all.Publish(anew, now)
			}
		}
	})
	return err
}

func isLastOwed(owed []store.Publication, p store.Publication) bool {
	return !slices.ContainsFunc(owed, func(other store.Publication) bool { return other.Slot == p.Slot && other.At.After(p.At) })
}

// newestFinals returns the date of each signal's or account's last final.
func newestFinals(publications []store.Publication) map[string]market.Date {
	newest := map[string]market.Date{}
	for _, p := range publications {
		if p.Kind == run.Final {
			newest[p.Owner()] = max(newest[p.Owner()], p.Date)
		}
	}
	return newest
}
