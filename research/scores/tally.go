package scores

import (
	"fmt"
	"slices"
	"strings"
)

// Count is how many rows were left out for one reason.
type Count struct {
	Reason string `json:"reason"`
	Rows   int    `json:"rows"`
	Detail string `json:"detail"` // what the reason means, or its first case
}

// Tally has a Count for each reason that was met, in the order of meeting.
type Tally []Count

// Add counts some more rows, if there are any. A reason keeps its first detail.
func (t *Tally) Add(reason, detail string, rows int) {
	if i := slices.IndexFunc(*t, func(c Count) bool { return c.Reason == reason }); i >= 0 {
		(*t)[i].Rows += rows
	} else if rows > 0 {
		*t = append(*t, Count{reason, rows, detail})
	}
}

// Rows returns the sum over all reasons.
func (t Tally) Rows() (rows int) {
	for _, c := range t {
		rows += c.Rows
	}
	return rows
}

func (t Tally) String() string {
	parts := make([]string, len(t))
	for i, c := range t {
		parts[i] = fmt.Sprintf("%d rows %s (%s)", c.Rows, c.Reason, c.Detail)
	}
	return strings.Join(parts, "; ")
}
