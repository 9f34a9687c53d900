package store

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// Format is the version of the workspace's layout.
const Format = 1

// Manifest lists everything that a workspace holds. A file that it does not list is not part of the workspace.
type Manifest struct {
	Format int `json:"format"`
	// Datasets has each dataset's files. Within a piece, a later file's records come later.
	Datasets map[string][]File `json:"datasets"`
	// Publications are in order of time.
	Publications []Publication `json:"publications"`
	// Imports counts the commits that brought data from elsewhere than the feed, so that a live engine notices them.
	Imports int  `json:"imports"`
	Feed    Feed `json:"feed"`
}

// File is one Parquet file of a dataset. Its name holds a hash of its bytes.
type File struct {
	Path  string      `json:"path"`
	Piece string      `json:"piece"` // a month, a day, or "all"
	Rows  int         `json:"rows"`
	First market.Date `json:"first,omitzero"`
	Last  market.Date `json:"last,omitzero"`
}

// Feed is how far the live engine has come. It commits together with the data that it accounts for.
type Feed struct {
	// Offsets has the next offset to read, by topic and partition.
	Offsets map[string]map[int]int64 `json:"offsets,omitempty"`
	// Refused counts the records that were read and refused, by reason.
	Refused map[dataset.Reason]int `json:"refused,omitempty"`
	// Progress is the engine's own record of its days.
	Progress json.RawMessage `json:"progress,omitempty"`
}

// Slot is what a run fills: a later run for the same slot takes its place for readers.
type Slot struct {
	Signal string      `json:"signal"`
	Date   market.Date `json:"date"`
	Kind   run.Kind    `json:"kind"`
}

// Publication records that a run became the latest of its slot, and which sinks have it.
type Publication struct {
	Slot
	RunID string    `json:"run_id"`
	Path  string    `json:"path"`
	At    time.Time `json:"at"` // unique within a workspace
	Owed  []string  `json:"owed,omitempty"`
	Sent  []string  `json:"sent,omitempty"`
}

// Latest returns the newest publication of a slot, or nil.
func (m *Manifest) Latest(slot Slot) *Publication {
	for i := len(m.Publications) - 1; i >= 0; i-- {
		if m.Publications[i].Slot == slot {
			return &m.Publications[i]
		}
	}
	return nil
}

// reaches reports whether a sink has, or is owed, the latest run of a slot. A change of publisher can leave that run
// published once for each sink.
func (m *Manifest) reaches(slot Slot, sink string) bool {
	id := m.Latest(slot).RunID
	for _, p := range slices.Backward(m.Publications) {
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
func (m *Manifest) Publish(p Publication, now time.Time) {
	p.At = now.UTC().Truncate(time.Microsecond)
	if n := len(m.Publications); n > 0 && !p.At.After(m.Publications[n-1].At) {
		p.At = m.Publications[n-1].At.Add(time.Microsecond)
	}
	m.Publications = append(m.Publications, p)
}

// Settle records that a sink is no longer owed the publication of that time: it was sent, or refused for good.
func (m *Manifest) Settle(at time.Time, sink string, sent bool) {
	i, found := slices.BinarySearchFunc(m.Publications, at, func(p Publication, at time.Time) int { return p.At.Compare(at) })
	if !found { // a preview that has expired meanwhile
		return
	}
	p := &m.Publications[i]
	p.Owed = slices.DeleteFunc(p.Owed, func(name string) bool { return name == sink })
	if sent && !slices.Contains(p.Sent, sink) {
		p.Sent = append(p.Sent, sink)
	}
}

// ExpirePreviews forgets the previews published before a time.
func (m *Manifest) ExpirePreviews(before time.Time) {
	m.Publications = slices.DeleteFunc(m.Publications, func(p Publication) bool {
		return p.Kind == run.Preview && p.At.Before(before)
	})
}

func (m *Manifest) paths() map[string]bool {
	paths := make(map[string]bool, len(m.Publications))
	for _, files := range m.Datasets {
		for _, file := range files {
			paths[file.Path] = true
		}
	}
	for _, p := range m.Publications {
		paths[p.Path] = true
	}
	return paths
}
