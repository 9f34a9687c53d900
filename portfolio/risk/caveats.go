package risk

import (
	"slices"
	"strings"

	"github.com/dailyalpha/dailyalpha/features/styles"
	"github.com/dailyalpha/dailyalpha/market/run"
)

func (m *Model) noteAbsences(latest *section, someUnseen bool) {
	note := func(holds bool, caveat string) {
		if holds {
			m.Caveats = append(m.Caveats, caveat)
		}
	}
	absent := slices.DeleteFunc(slices.Clone(styles.Names), func(name string) bool { return slices.Contains(m.Styles, name) })
	note(len(absent) > 0, "these styles lack their inputs, and are neither limited nor in the risk model: "+strings.Join(absent, ", "))
	for _, d := range latest.Degraded {
		note(d.Reason == run.NoExposures, d.Detail)
	}
	note(slices.ContainsFunc(latest.Degraded, func(d run.Degradation) bool { return d.Reason == run.BrokenHistory }),
		"daily bars seem to be missing from the history behind the styles")
	note(slices.Contains(m.Industries, Unclassified), "stocks that are not in industries count as one industry, "+Unclassified)
	note(latest.lacksCap, "stocks without share counts weigh as much as the median stock in the risk model's regressions")
	note(someUnseen, "stocks that traded at no month end in the last year are given average styles")
}
