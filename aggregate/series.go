package aggregate

import (
	"math"

	"github.com/dailyalpha/dailyalpha/market"
)

// Series returns those of the days that have an IC of a model, with the one last put for each. It is for showing:
// unlike Get, it does not check what they came from.
func (c *ICCache) Series(model, label string, days market.Calendar) (known market.Calendar, ics []float64) {
	for _, day := range days {
		if entry, found := c.entries[ICKey{model, label, day}]; found && !math.IsNaN(entry.IC) {
			known, ics = append(known, day), append(ics, entry.IC)
		}
	}
	return known, ics
}
