package store

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
)

// knownManifest is the last that a process read or wrote. After years of runs, decoding and encoding all of their
// publications again would take far longer than the rest of a commit. It is never changed.
type knownManifest struct {
	text     []byte
	manifest Manifest
	entries  [][]byte // the text of each publication of a run, if this process wrote them
}

// encodeManifest takes from an earlier manifest, which may be nil, the text of each publication that is as it was.
func encodeManifest(m *Manifest, earlier *knownManifest) (*knownManifest, error) {
	head, err := json.Marshal(struct {
		*Manifest
		Publications *struct{} `json:"publications,omitempty"` // hides the manifest's own
	}{Manifest: m})
	if err != nil {
		return nil, err
	}
	known := &knownManifest{manifest: m.clone(), entries: make([][]byte, len(m.Publications))}
	next := 0 // of the earlier ones; both are in order of time
	for i, p := range m.Publications {
		for ; earlier != nil && next < len(earlier.entries) && !earlier.manifest.Publications[next].At.After(p.At); next++ {
			if earlier.manifest.Publications[next].equals(p) {
				known.entries[i] = earlier.entries[next]
			}
		}
		if known.entries[i] == nil {
			if known.entries[i], err = json.Marshal(p); err != nil {
				return nil, err
			}
		}
	}
	known.text = slices.Concat(head[:len(head)-1], []byte(`,"publications":[`), bytes.Join(known.entries, []byte(",")), []byte("]}"))
	return known, nil
}

func (p Publication) equals(other Publication) bool {
	return p.Slot == other.Slot && p.RunID == other.RunID && p.Replaces == other.Replaces && p.Path == other.Path &&
		p.At.Equal(other.At) && slices.Equal(p.Owed, other.Owed) && slices.Equal(p.Sent, other.Sent)
}

// clone shares nothing that can be changed.
func (m Manifest) clone() Manifest {
	m.Datasets = maps.Clone(m.Datasets)
	for name, files := range m.Datasets {
		m.Datasets[name] = slices.Clone(files)
	}
	m.Publications, m.Targets, m.TargetsDue = m.Publications.clone(), m.Targets.clone(), slices.Clone(m.TargetsDue)
	m.Feed = Feed{maps.Clone(m.Feed.Offsets), maps.Clone(m.Feed.Refused), slices.Clone(m.Feed.Progress)}
	for topic, offsets := range m.Feed.Offsets {
		m.Feed.Offsets[topic] = maps.Clone(offsets)
	}
	return m
}

func (all Publications) clone() Publications {
	all = slices.Clone(all)
	room := make([]string, 0, 2*len(all)) // not thousands of small allocations
	copied := func(sinks []string) []string {
		if len(sinks) == 0 {
			return nil
		}
		room = append(room, sinks...)
		return slices.Clip(room[len(room)-len(sinks):])
	}
	for i := range all {
		all[i].Owed, all[i].Sent = copied(all[i].Owed), copied(all[i].Sent)
	}
	return all
}
