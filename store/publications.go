package store

import (
	"cmp"
	"slices"
	"time"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// Slot is what a run fills: a later run for the same slot takes its place for readers.
// That of a set of targets has an account in place of a signal.
type Slot struct {
	Signal  string      `json:"signal,omitempty"`
	Account string      `json:"account,omitempty"`
	Date    market.Date `json:"date"`
	Kind    run.Kind    `json:"kind"`
}

// Owner returns the slot's signal or account.
func (s Slot) Owner() string { return cmp.Or(s.Signal, s.Account) }

// Publication records that a run, or a set of targets, became the latest of its slot, and which sinks have it.
type Publication struct {
	Slot
	RunID    string    `json:"run_id"`             // for targets, their own id
	Replaces string    `json:"replaces,omitempty"` // only for targets
	Path     string    `json:"path"`
	At       time.Time `json:"at"` // unique within its list
	Owed     []string  `json:"owed,omitempty"`
	Sent     []string  `json:"sent,omitempty"`
}

// Publications are in order of time.
type Publications []Publication

// Latest returns the newest publication of a slot, or nil.
func (all Publications) Latest(slot Slot) *Publication {
	for i := len(all) - 1; i >= 0; i-- {
		if all[i].Slot == slot {
			return &all[i]
		}
	}
	return nil
}

// reaches reports whether a sink has, or is owed, the latest run of a slot. A change of publisher can leave that run
// published once for each sink.
func (all Publications) reaches(slot Slot, sink string) bool {
	id := all.Latest(slot).RunID
	for _, p := range slices.Backward(all) {
		if p.Slot != slot {
			continue
		}
		if p.RunID != id {
			break
		}
		if slices.Contains(p.Sent, sink) || slices.Contains(p.Owed, sink) {
			return true
		}
	}
	return false
}

// Publish adds a publication at a time later than all others, even if the clock has gone back.
func (all *Publications) Publish(p Publication, now time.Time) {
	p.At = now.UTC().Truncate(time.Microsecond)
	if n := len(*all); n > 0 && !p.At.After((*all)[n-1].At) {
		p.At = (*all)[n-1].At.Add(time.Microsecond)
	}
	*all = append(*all, p)
}

// Settle records that a sink is no longer owed the publication of that time: it was sent, or refused for good.
func (all Publications) Settle(at time.Time, sink string, sent bool) {
	i, found := slices.BinarySearchFunc(all, at, func(p Publication, at time.Time) int { return p.At.Compare(at) })
	if !found { // a preview that has expired meanwhile
		return
	}
	p := &all[i]
	p.Owed = slices.DeleteFunc(p.Owed, func(name string) bool { return name == sink })
	if sent && !slices.Contains(p.Sent, sink) {
		p.Sent = append(p.Sent, sink)
	}
}

// offer publishes something unless it is the latest of its slot already.
// Either way it is then owed to those of the sinks that were never sent it.
func (all *Publications) offer(p Publication, sinks []string) {
	if latest := all.Latest(p.Slot); latest == nil || latest.RunID != p.RunID {
		all.Publish(p, time.Now())
	}
	latest := all.Latest(p.Slot)
	for _, sink := range sinks {
		if !all.reaches(p.Slot, sink) {
			latest.Owed = append(latest.Owed, sink)
		}
	}
}
