package study

import (
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

const fewDays = 12

// caveats returns what a reader must know to trust a model's figures.
func (w *walk) caveats(m Model, t *test) []string {
	notes := w.notes
	note := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	for _, set := range w.Sets {
		d, flat, all := set.Describe(), 0, 0
		for _, feature := range m.Importance {
			if feature.Set == d.Name {
				if all++; !feature.Varies {
					flat++
				}
			}
		}
		if flat > 0 {
			note("%d of the %d features of %s are the same for every stock, as they are when the workspace lacks their inputs", flat, all, d.Name)
		}
		if slices.Contains(d.Inputs, dataset.Fundamentals) {
			note("%s reads fundamentals; if those leave out delisted stocks, having a row leaks survival, and these figures are too good", d.Name)
		}
	}
	if m.Days < fewDays {
		note("%d test days are too few for their bootstrap, the t-values and the ratios to mean much", m.Days)
	}
	if !w.Label.Monthly && w.Every > 1 {
		note("one trading day in %d is tested", w.Every)
	}
	if !t.chance && w.Kind != "forest" && w.Kind != "gbdt" {
		note("a network's scores are fitted to rank, not to the target's scale, so their errors and R² mean little")
	}
	if m.Control.P < leakLevel {
		note("fits to shuffled labels have a RankIC of %s, which chance hardly explains; do not trust the other figures", percent.Of(m.Control.RankIC))
	}
	return notes
}
