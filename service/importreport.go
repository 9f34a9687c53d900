package service

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dailyalpha/dailyalpha/ingest"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// examplesPerReason is how many refusals of each kind are shown with their place.
const examplesPerReason = 5

// ImportReport accounts for every record of an import.
type ImportReport struct {
	Layouts     []ImportLayout
	Notes       []ImportNote
	Accepted    int
	New         int  // accepted records whose keys the workspace did not have
	Changed     bool // whether the workspace differs from before
	First, Last market.Date
	Refused     map[dataset.Reason]int
	Examples    []string // "path:line: what is wrong"
	Failures    []error  // of whole sources
}

// ImportLayout is one way in which sources were read.
type ImportLayout struct {
	ingest.Reading
	First   string // the source
	Sources int
}

// ImportNote is a note, counted over all sources.
type ImportNote struct {
	First string // "path:line: what"
	Count int
	kind  string
}

func placed(source string, line int, what string) string {
	if line == 0 {
		return source + ": " + what
	}
	return fmt.Sprintf("%s:%d: %s", source, line, what)
}

func (r *ImportReport) addChunk(source string, chunk ingest.Chunk) {
	if t := chunk.Table; t.Len() > 0 && t.IsDated() {
		first, last := t.Earliest(), t.Latest()
		if r.First != 0 {
			first, last = min(first, r.First), max(last, r.Last)
		}
		r.First, r.Last = first, last
	}
	r.Accepted += chunk.Table.Len()
	for _, refusal := range chunk.Refusals {
		if r.Refused[refusal.Reason]++; r.Refused[refusal.Reason] <= examplesPerReason {
			r.Examples = append(r.Examples, placed(source, refusal.Row, refusal.Detail))
		}
	}
}

func (r *ImportReport) addReading(source string, reading ingest.Reading) {
	i := slices.IndexFunc(r.Layouts, func(l ImportLayout) bool {
		return l.Vendor == reading.Vendor && l.Encoding == reading.Encoding && slices.Equal(l.Columns, reading.Columns) && slices.Equal(l.Ignored, reading.Ignored)
	})
	if i >= 0 {
		r.Layouts[i].Sources++
	} else if len(reading.Columns) > 0 {
		r.Layouts = append(r.Layouts, ImportLayout{reading, source, 1})
	}
	for _, note := range reading.Notes {
		kind, _, _ := strings.Cut(note.What, ":") // an example follows
		if i := slices.IndexFunc(r.Notes, func(n ImportNote) bool { return n.kind == kind }); i >= 0 {
			r.Notes[i].Count += note.Count
		} else {
			r.Notes = append(r.Notes, ImportNote{placed(source, note.Line, note.What), note.Count, kind})
		}
	}
}
