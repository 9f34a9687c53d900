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
	// Publications are those of runs, and Targets those of sets of targets.
	Publications `json:"publications"`
	Targets      Publications `json:"targets,omitempty"`
	// TargetsDue has the finals that a live engine has stored, until their targets are stored too.
	TargetsDue []Slot `json:"targets_due,omitempty"`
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
	for _, all := range []Publications{m.Publications, m.Targets} {
		for i := range all {
			paths[all[i].Path] = true
		}
	}
	return paths
}
